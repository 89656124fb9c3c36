package dev.sluice.pipeline.run;

import dev.sluice.formats.Workforce;
import dev.sluice.formats.job.Progress;
import dev.sluice.formats.storage.Lookahead;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.intake.SourceFile;
import dev.sluice.pipeline.intake.SourceFolder;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.io.IOUtils;

/** The engine in this process, on Sluice's kernel. A cluster runs one in each of its tasks. */
public final class EmbeddedEngine implements Engine, Closeable {
  private final Storage storage;
  private final int threads;
  private final BufferAllocator allocator;
  private final Map<Chore.Survey, FileSources> sources = new HashMap<>();

  /** Touches nothing yet. */
  public EmbeddedEngine(Storage storage, int threads, BufferAllocator allocator) {
    this.storage = storage;
    this.threads = threads;
    this.allocator = allocator;
  }

  @Override
  public <T> List<T> map(List<SourceFile> files, Chore<T> chore) throws IOException {
    List<T> results = new ArrayList<>();
    var contents = new SourceFolder(storage, chore.root());
    for (SourceFile file : files) {
      Lookahead.reach(results.size(), files.size(), next -> contents.assume(files.get(next)));
      results.add(chore.on(file, this));
    }
    return results;
  }

  @Override
  public List<Delivery> run(Task task, Progress progress) throws IOException {
    Feed feed = feed(task);
    List<Branch> branches = new ArrayList<>();
    for (Order order : task.orders()) {
      var rules = BoundRules.of(order.stage(), feed.schema(), task.zone(), task.now());
      branches.add(new Branch(order, rules, storage, allocator));
    }
    try (Closeable _ = () -> IOUtils.close(branches.toArray(Closeable[]::new))) {
      new FanOut(feed, task.pieces(), branches).run(threads, progress);
      List<Delivery> deliveries = new ArrayList<>();
      for (Branch branch : branches) {
        deliveries.add(branch.deliver());
      }
      return deliveries;
    }
  }

  /** Some columns of a task's rows, for an engine that evaluates the rules itself. */
  public InputRows read(Task task, List<Integer> columns) {
    return new InputRows(feed(task), task.pieces(), columns, allocator);
  }

  /** Takes rows whose rules have been evaluated, for those of an order's tables that lack them. */
  public JudgedRows write(Order order, Schema schema, Predicate<Order.Destination> lacksRows) {
    var rules = BoundRules.evaluated(order.stage(), schema);
    return new JudgedRows(new Branch(order, rules, storage, allocator), lacksRows);
  }

  private Feed feed(Task task) {
    return switch (task.reading()) {
      case Reading.OfTable table -> new TableFeed(table, storage, task.zone(), allocator);
      case Reading.OfFolder folder ->
          new FolderFeed(folder, sources(folder.folder(), folder.root()), task.zone(), allocator);
    };
  }

  Storage storage() {
    return storage;
  }

  FileSources sources(Input.Folder folder, String root) {
    return sources.computeIfAbsent(
        new Chore.Survey(folder, root),
        _ ->
            new FileSources(
                folder, new SourceFolder(storage, root), new Workforce(threads), allocator));
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(sources.values().toArray(Closeable[]::new));
  }
}
