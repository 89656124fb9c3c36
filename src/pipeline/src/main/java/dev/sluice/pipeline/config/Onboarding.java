package dev.sluice.pipeline.config;

import dev.sluice.formats.input.FileList;
import dev.sluice.formats.storage.Storage;
import dev.sluice.pipeline.Input;
import dev.sluice.pipeline.Layer;
import dev.sluice.pipeline.Plan;
import dev.sluice.pipeline.Stage;
import dev.sluice.pipeline.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Makes a plan from onboarding files. It reads no table and no data. */
public final class Onboarding {
  private final Settings settings;
  private final Context context;
  private final Faults all;
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  /** A flow, with the tables that it writes. */
  private record Entry(
      Object value, String id, @Nullable String group, Faults faults, List<Written> tables) {
    Set<String> paths() {
      return new TreeSet<>(tables.stream().map(written -> written.table.path()).toList());
    }
  }

  private record Written(Target table, Layer layer, String flow) {}

  private Onboarding(List<String> files, Settings settings, Storage storage) {
    this.settings = settings;
    context = new Context(settings, new Locations(settings), new Documents(storage));
    all = Faults.apart(String.join(", ", files), null);
  }

  /** The plan for the selected flows and layers of some files, with every fault found in them. */
  public static Plan plan(List<String> files, Settings settings, Storage storage) {
    Onboarding onboarding = new Onboarding(files, settings, storage);
    onboarding.context.locations().checkWarehouse(settings.warehouse(), onboarding.all);
    files.forEach(onboarding::read);
    return onboarding.plan();
  }

  private void read(String file) {
    Faults faults = all.inFile(file);
    Object root = context.documents().parse(file, faults);
    if (root != null && !(root instanceof List<?>)) {
      faults.add("an onboarding file must be a list of flows");
    }
    Set<String> ids = new HashSet<>();
    int number = 0;
    for (Object value : root instanceof List<?> flows ? flows : List.of()) {
      String place = "entry " + ++number;
      Keys keys = new Keys(value, place, faults);
      String id = keys.text("data_flow_id");
      if (id == null || value == null) {
        faults.add(place + " has no data_flow_id");
        continue;
      }
      var entry =
          new Entry(
              value, id, keys.text("data_flow_group"), faults.inFlow(id), tables(value, id, file));
      Entry earlier = entries.put(id, entry);
      boolean repeated = !ids.add(id);
      if (earlier != null && (isSelected(entry) || isSelected(earlier))) {
        if (repeated) {
          entry.faults.add("two flows in this file have this data_flow_id");
        } else if (!earlier.paths().equals(entry.paths())) {
          entry.faults.add(
              "it would replace the flow with this id in %s, which writes other tables"
                  .formatted(earlier.faults.file()));
        }
      }
    }
  }

  /** A flow is not judged here, as it may not be selected. */
  private List<Written> tables(Object value, String id, String file) {
    Flow flow = new Flow(value, id, context, Faults.apart(file, id));
    List<Written> tables = new ArrayList<>();
    for (Layer layer : Layer.values()) {
      flow.targets(layer).forEach(table -> tables.add(new Written(table, layer, id)));
    }
    return tables;
  }

  private boolean isSelected(Entry entry) {
    return (settings.group() == null || settings.group().equals(entry.group))
        && (settings.flows().isEmpty() || settings.flows().contains(entry.id));
  }

  private Plan plan() {
    Catalog catalog = new Catalog(context.locations());
    List<Written> tables = new ArrayList<>();
    for (Entry entry : entries.values()) {
      for (Written written : entry.tables) {
        catalog.declare(written.table, isSelected(entry) && settings.selects(written.layer));
        tables.add(written);
      }
    }
    List<Stage> stages = new ArrayList<>();
    for (Entry entry : entries.values()) {
      if (isSelected(entry)) {
        stages.addAll(new Flow(entry.value, entry.id, context, entry.faults).stages(catalog));
        refuseSharing(entry, tables);
      }
    }
    stages.forEach(stage -> refuseFeedback(stage, tables));
    checkSelection(stages);
    List<Stage> ordered = ordered(stages);
    return new Plan(
        ordered, List.copyOf(all.found()), List.copyOf(all.notes()), context.documents().paths());
  }

  private void refuseSharing(Entry entry, List<Written> tables) {
    for (Written own : entry.tables) {
      List<Written> others = new ArrayList<>(tables);
      others.remove(own);
      for (Written other : settings.selects(own.layer) ? others : List.<Written>of()) {
        String theirs = " the " + other.layer + " layer of flow " + other.flow + " writes";
        if (own.table.path().equalsIgnoreCase(other.table.path())
            || own.table.name().equalsIgnoreCase(other.table.name())) {
          entry.faults.add(own.table.name() + " is a table that" + theirs + " too");
        } else if (Locations.isWithin(own.table.path(), other.table.path())
            || Locations.isWithin(other.table.path(), own.table.path())) {
          entry.faults.add(
              "the folders of %s and of %s, which%s, lie one in the other"
                  .formatted(own.table.name(), other.table.name(), theirs));
        }
      }
    }
  }

  private void refuseFeedback(Stage stage, List<Written> tables) {
    String source = stage.input().path();
    for (Written written : tables) {
      String table = written.table.path();
      boolean readsTable = stage.input() instanceof Input.Table && table.equals(source);
      boolean reaches =
          Locations.isWithin(table, source)
              || (source.contains("**") && Locations.isWithin(table, FileList.folderOf(source)));
      if (!readsTable && (reaches || Locations.isWithin(source, table))) {
        all.found()
            .add(
                stage.fault(
                    "the source %s and the table %s lie one in the other"
                        .formatted(source, written.table.name())));
      }
    }
  }

  private void checkSelection(List<Stage> stages) {
    if (!all.found().isEmpty()) {
      return;
    }
    for (String id : settings.flows()) {
      if (!entries.containsKey(id)) {
        all.add("no flow has the id " + id + Keys.hint(id, entries.keySet()));
      }
    }
    List<String> groups =
        entries.values().stream().map(Entry::group).filter(Objects::nonNull).toList();
    String group = settings.group();
    if (group != null && !groups.contains(group)) {
      all.add("no flow is in the group " + group + Keys.hint(group, groups));
    }
    if (stages.isEmpty() && all.found().isEmpty()) {
      all.add("there is nothing to run in the selected flows and layers");
    }
  }

  /** Each stage after the one that writes its input, and otherwise as in the files. */
  private List<Stage> ordered(List<Stage> stages) {
    List<Stage> ordered = new ArrayList<>();
    List<Stage> waiting = new ArrayList<>(stages);
    Set<String> unwritten = new HashSet<>();
    stages.forEach(stage -> stage.targets().forEach(table -> unwritten.add(table.path())));
    for (int next = 0; next < waiting.size(); next++) {
      if (!unwritten.contains(waiting.get(next).input().path())) {
        ordered.add(waiting.remove(next));
        ordered.getLast().targets().forEach(table -> unwritten.remove(table.path()));
        next = -1;
      }
    }
    for (Stage stage : waiting) {
      all.found()
          .add(
              stage.fault(
                  "it reads "
                      + stage.input().name()
                      + ", in a circle of flows that feed each other"));
    }
    return ordered;
  }
}
