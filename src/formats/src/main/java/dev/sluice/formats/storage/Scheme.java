package dev.sluice.formats.storage;

import java.util.Optional;

/** A module's offer of storage for paths such as {@code s3://…}, found as a service. */
public interface Scheme {
  /** The storage for paths that start with this scheme's name, if the module has one. */
  Optional<Storage> storage(String name);
}
