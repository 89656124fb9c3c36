package dev.sluice.formats.input;

import dev.sluice.formats.ChainedScan;
import dev.sluice.formats.ReadOptions;
import dev.sluice.formats.Scan;
import dev.sluice.formats.Source;
import dev.sluice.formats.TextStyle;
import dev.sluice.formats.Workforce;
import dev.sluice.formats.storage.Lookahead;
import dev.sluice.internal.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** Files, one after another, as one table. A column that a file lacks is NULL in its rows. */
public final class ManyFiles implements Source {
  private static final int MAX_NOTES = 10;

  private final List<Part> parts;
  private final List<String> listingNotes;
  private final ReadOptions options;
  private final BufferAllocator allocator;
  private final VectorSchemaRoot partitions;
  private TableSchema table;

  private ManyFiles(
      List<Part> parts,
      VectorSchemaRoot partitions,
      List<String> listingNotes,
      ReadOptions options,
      BufferAllocator allocator) {
    this.parts = parts;
    this.partitions = partitions;
    this.listingNotes = listingNotes;
    this.options = options;
    this.allocator = allocator;
    table = new TableSchema(parts, partitions.getSchema().getFields(), options);
  }

  /** Opens at least one file. A lone file outside partition folders is its own source. */
  public static Source open(
      List<Member> members, List<String> notes, ReadOptions options, BufferAllocator allocator)
      throws IOException {
    if (members.size() == 1
        && notes.isEmpty()
        && Partitions.of(members.getFirst().file()).isEmpty()) {
      return members.getFirst().open();
    }
    VectorSchemaRoot partitions = Partitions.table(members, options, allocator);
    List<Part> parts = new ArrayList<>();
    try {
      for (Member member : members) {
        Lookahead.reach(
            parts.size(), members.size(), next -> Optional.of(members.get(next).file()));
        parts.add(new Part(member));
      }
      return new ManyFiles(parts, partitions, notes, options, allocator);
    } catch (IOException | RuntimeException e) {
      close(parts, partitions);
      throw e;
    }
  }

  @Override
  public Schema schema() {
    return table.schema();
  }

  @Override
  public List<String> paths() {
    return parts.stream().map(Part::name).toList();
  }

  @Override
  public long size() {
    long total = 0;
    for (Part part : parts) {
      if (part.size() < 0) {
        return -1;
      }
      total += part.size();
    }
    return total;
  }

  @Override
  public Scan scan(boolean last) {
    return new ChainedScan(
        parts.size(),
        index -> new OpenPart(reach(index), table, partitions, index, last, allocator));
  }

  /** The part whose turn has come. */
  private Part reach(int index) throws IOException {
    Lookahead.reach(index, parts.size(), next -> Optional.of(parts.get(next).member().file()));
    return parts.get(index);
  }

  @Override
  public boolean isText() {
    return parts.stream().anyMatch(part -> part.text() != null);
  }

  @Override
  public boolean isTypeGuessed(int column) {
    for (Part part : parts) {
      Source text = part.text();
      int own = part.ownColumn(column);
      if (text != null && own >= 0 && text.isTypeGuessed(own)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean isBlank(int column) {
    for (Part part : parts) {
      Source text = part.text();
      int own = part.ownColumn(column);
      if (own >= 0 && (text == null || !text.isBlank(own))) {
        return false;
      }
    }
    return table.partitionColumn(column) < 0;
  }

  @Override
  public boolean mayGainColumns() {
    return parts.stream().map(Part::text).anyMatch(text -> text != null && text.mayGainColumns());
  }

  @Override
  public void infer(Workforce workforce) throws IOException {
    for (int index = 0; index < parts.size(); index++) {
      Source text = reach(index).text();
      if (text != null) {
        text.infer(workforce);
      }
    }
    table = new TableSchema(parts, partitions.getSchema().getFields(), options);
  }

  @Override
  public boolean keepsText(int column) {
    return parts.stream().allMatch(part -> part.member().format().isDelimited());
  }

  @Override
  public TextStyle style() {
    Source first = parts.getFirst().text();
    boolean header =
        parts.stream().map(Part::text).anyMatch(text -> text == null || text.style().header());
    return first == null ? TextStyle.DEFAULT : new TextStyle(first.style().separator(), header);
  }

  @Override
  public List<String> notes(List<Integer> tested) {
    Set<String> notes = new LinkedHashSet<>(listingNotes);
    for (int column : tested) {
      List<Part> lacking =
          parts.stream()
              .filter(part -> part.ownColumn(column) < 0 && part.tableColumns().length > 0)
              .toList();
      if (!lacking.isEmpty() && table.partitionColumn(column) < 0) {
        String others = lacking.size() == 1 ? "" : " and " + (lacking.size() - 1) + " more";
        notes.add(
            "column "
                + Spelling.quote(schema().getFields().get(column).getName())
                + " is not in "
                + lacking.getFirst().name()
                + others
                + ", so it is NULL there");
      }
    }
    List<String> onFiles = new ArrayList<>();
    for (Part part : parts) {
      Source text = part.text();
      if (text != null) {
        List<String> general = text.notes(List.of());
        onFiles.addAll(general);
        text.notes(tested.stream().map(part::ownColumn).filter(own -> own >= 0).toList()).stream()
            .filter(note -> !general.contains(note))
            .forEach(notes::add);
      }
    }
    notes.addAll(onFiles.subList(0, Math.min(onFiles.size(), MAX_NOTES)));
    if (onFiles.size() > MAX_NOTES) {
      notes.add((onFiles.size() - MAX_NOTES) + " more notes on single files are not shown");
    }
    return List.copyOf(notes);
  }

  @Override
  public void close() throws IOException {
    close(parts, partitions);
  }

  private static void close(List<Part> parts, VectorSchemaRoot partitions) throws IOException {
    partitions.close();
    for (Part part : parts) {
      Source text = part.text();
      if (text != null) {
        text.close();
      }
    }
  }
}
