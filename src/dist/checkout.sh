# shellcheck shell=sh disable=SC2034,SC2154
# The launcher's part for a checkout: builds the command if a source is newer than the last build.

builds=$home/target/launcher

use_build() {
  build=$1
  jdk=$build/jdk
  lib=$build/lib
  caches=$build
}

make_cache() {
  rehearse "$1"
}

# Turns to the last finished build, and succeeds if nothing has changed since it began.
is_fresh() {
  build=
  [ -f "$builds/current" ] && read -r name <"$builds/current" || return 1
  use_build "$builds/$name"
  [ -x "$jdk/bin/java" ] || return 1
  changed=$(find "$home/sluice" "$home/pom.xml" "$jdk/release" \
    "$home/kernel/pom.xml" "$home/kernel/src/main" "$home"/src/*/pom.xml "$home"/src/*/src/main \
    -newer "$build/began" 2>&1) && [ -z "$changed" ]
}

# Making a link is atomic everywhere, and this one names its owner, so a dead owner's lock is seen.
lock() {
  until ln -s $$ "$builds/lock" 2>/dev/null; do
    owner=$(readlink "$builds/lock") || continue
    if kill -0 "$owner" 2>/dev/null; then
      sleep 1
    elif [ "$(readlink "$builds/lock")" = "$owner" ]; then
      rm -f "$builds/lock"
    fi
  done
  trap 'rm -f "$builds/lock"' EXIT
  trap 'exit 130' INT
  trap 'exit 143' TERM
}

unlock() {
  rm -f "$builds/lock"
  trap - EXIT INT TERM
}

# Stopping short of the test phases spares the download of what only tests need.
compile() (
  cd "$home" && JAVA_HOME=$(readlink "$jdk") mvn --batch-mode --quiet --projects "src/$1" --also-make \
    -Dlauncher.lib="$lib" process-classes jar:jar
) </dev/null >"$builds/build.log" 2>&1

build_failed() {
  grep -m 10 ERROR "$builds/build.log" >&2 || true
  fail "the build failed. Its log is $builds/build.log"
}

# Each build has a folder of its own, so that it changes no file under a command that is running.
rebuild() {
  previous=$build
  fresh=$(mktemp -d "$builds/build.XXXXXX")
  use_build "$fresh"
  chmod 755 "$build"
  : >"$build/began"
  ln -s "$compiler" "$jdk"
  echo 'sluice: building, as on first use and after a source change...' >&2
  compile cli || {
    rm -rf "$build"
    build_failed
  }
  cp "$home"/src/cli/target/sluice-cli.jar "$lib"
  make_cache sluice || true
  echo "${build##*/}" >"$builds/next"
  mv "$builds/next" "$builds/current"
  for old in "$builds"/build.??????; do
    [ "$old" = "$build" ] || [ "$old" = "$previous" ] || rm -rf "$old"
  done
}

# Only --master needs these jars, and compiling them downloads Spark.
add_cluster_jar() {
  echo 'sluice: building the part that runs on Spark...' >&2
  compile cluster || build_failed
  mkdir -p "$lib/spark"
  cp "$home/src/spark/target/sluice-spark.jar" "$lib/spark"
  cp "$home/src/cluster/target/sluice-cluster.jar" "$lib/spark/draft"
  mv "$lib/spark/draft" "$lib/spark/sluice-cluster.jar"
}

start_building() {
  command -v mvn >/dev/null || fail "Maven is needed to build the command. Install it (the package maven)."
  if ! { mkdir -p "$builds" && ln -s . "$builds/probe.$$" && rm "$builds/probe.$$"; } 2>/dev/null; then
    fail "cannot build, as $builds is not writable or takes no symbolic links."
  fi
  lock
}

if ! is_fresh; then
  find_jdk javac
  compiler=$jdk
  start_building
  is_fresh || rebuild
  unlock
fi

for word; do
  if [ "${word%%=*}" = --master ] && [ ! -f "$lib/spark/sluice-cluster.jar" ]; then
    start_building
    [ -f "$lib/spark/sluice-cluster.jar" ] || add_cluster_jar
    unlock
  fi
done
