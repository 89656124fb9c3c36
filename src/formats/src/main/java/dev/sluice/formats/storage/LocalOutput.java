package dev.sluice.formats.storage;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Writes beside the target, then renames over it. The bytes reach the disk before the name does,
 * and both before {@link #publish} returns, so a power cut leaves the old file or the whole new
 * one.
 */
final class LocalOutput extends AbstractOutput {
  private final String name;
  private final Path target;
  private final boolean exclusive;
  private final TemporaryFile draft;

  LocalOutput(String name, Path target, boolean exclusive) throws IOException {
    this.exclusive = exclusive;
    this.name = name;
    this.target = target;
    Path folder = target.resolveSibling(".");
    boolean replaces = !exclusive && Files.exists(target);
    if (!Files.isWritable(folder) || (replaces && !Files.isWritable(target))) {
      throw new AccessDeniedException(name, null, "permission denied");
    }
    // A private file must not become readable by being replaced.
    draft =
        replaces && hasPermissions(target)
            ? new TemporaryFile(
                folder, PosixFilePermissions.asFileAttribute(Files.getPosixFilePermissions(target)))
            : new TemporaryFile(folder);
  }

  private static boolean hasPermissions(Path file) {
    return Files.exists(file)
        && Files.getFileAttributeView(file, PosixFileAttributeView.class) != null;
  }

  @Override
  protected void append(ByteBuffer bytes) throws IOException {
    try {
      draft.append(bytes);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  @Override
  public void finish() throws IOException {
    if (draft.channel().isOpen()) {
      try (FileChannel bytes = draft.channel()) {
        bytes.force(/* metaData= */ true);
      } catch (IOException e) {
        throw unwritable(e);
      }
    }
  }

  private IOException unwritable(IOException cause) {
    return new IOException("cannot write " + name + ": " + cause.getMessage(), cause);
  }

  @Override
  public void publish() throws IOException {
    finish();
    if (exclusive) {
      // A rename would replace the file of a writer that came first. A link fails instead.
      Files.createLink(target, draft.path());
    } else {
      if (hasPermissions(target)) {
        // The draft was made with these, less what the umask took away.
        Files.setPosixFilePermissions(draft.path(), Files.getPosixFilePermissions(target));
      }
      Files.move(draft.path(), target, ATOMIC_MOVE);
    }
    Folders.sync(target.resolveSibling("."));
  }

  @Override
  public void close() throws IOException {
    draft.close();
  }
}
