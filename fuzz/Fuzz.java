import com.code_intelligence.jazzer.Jazzer;

/** Takes a target class, a folder for its corpus and findings, and options for Jazzer. */
void main(String[] args) throws Exception {
  Path folder = Path.of(args[1]);
  Path corpus = Files.createDirectories(folder.resolve("corpus"));
  List<?> seeds = (List<?>) Class.forName(args[0]).getMethod("seeds").invoke(null);
  for (int i = 0; i < seeds.size(); i++) {
    Files.writeString(corpus.resolve("seed-" + i), seeds.get(i).toString());
  }
  List<String> options =
      new ArrayList<>(
          List.of(
              "--target_class=" + args[0],
              "--instrumentation_includes=dev.sluice.**:org.yaml.snakeyaml.**",
              "--custom_hook_includes=dev.sluice.**",
              "--instrumentation_excludes=dev.sluice.sql.grammar.**",
              "--custom_hook_excludes=dev.sluice.sql.grammar.**",
              // RLIKE is meant to compile its user's pattern.
              "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexInjection",
              "--reproducer_path=" + folder,
              "-artifact_prefix=" + folder + "/",
              "-timeout=120",
              "-rss_limit_mb=0",
              "-print_final_stats=1",
              corpus.toString()));
  options.addAll(List.of(args).subList(2, args.length));
  Jazzer.main(options.toArray(String[]::new));
}
