package dev.asynclint.runtime;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContextSynchronousImpl;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.jspecify.annotations.Nullable;

/** The list states of a {@code CheckpointedFunction}, in memory. */
final class FunctionState {
  private final Map<String, InMemoryList> lists = new LinkedHashMap<>();
  private Map<String, List<Object>> restored = Map.of();
  private long checkpoints;

  void initialize(CheckpointedFunction function, @Nullable Map<String, List<Object>> saved)
      throws Exception {
    restored = saved == null ? Map.of() : saved;
    OperatorStateStore store =
        Stubs.of(
            OperatorStateStore.class,
            Map.of("getListState", this::list, "getUnionListState", this::list));
    function.initializeState(
        Stubs.of(
            FunctionInitializationContext.class,
            Map.of(
                "getOperatorStateStore", none -> store,
                "getRestoredCheckpointId",
                    none -> saved == null ? OptionalLong.empty() : OptionalLong.of(0))));
  }

  Map<String, List<Object>> snapshot(CheckpointedFunction function) throws Exception {
    function.snapshotState(
        new StateSnapshotContextSynchronousImpl(++checkpoints, System.currentTimeMillis()));
    Map<String, List<Object>> saved = new HashMap<>(restored);
    lists.forEach((name, list) -> saved.put(name, list.copies(list.values)));
    return saved;
  }

  @SuppressWarnings("unchecked") // The list holds only what the function puts in.
  private Object list(Object[] arguments) {
    ListStateDescriptor<Object> descriptor = (ListStateDescriptor<Object>) arguments[0];
    descriptor.initializeSerializerUnlessSet(new ExecutionConfig());
    return lists.computeIfAbsent(
        descriptor.getName(),
        name ->
            new InMemoryList(
                descriptor.getElementSerializer(), restored.getOrDefault(name, List.of())));
  }

  private static final class InMemoryList implements ListState<Object> {
    private final TypeSerializer<Object> serializer;
    private List<Object> values;

    InMemoryList(TypeSerializer<Object> serializer, List<Object> saved) {
      this.serializer = serializer;
      this.values = new ArrayList<>(copies(saved));
    }

    List<Object> copies(List<Object> originals) {
      return originals.stream().map(value -> serializer.copy(value)).toList();
    }

    @Override
    public Iterable<Object> get() {
      return values;
    }

    @Override
    public void add(Object value) {
      values.add(value);
    }

    @Override
    public void addAll(List<Object> more) {
      values.addAll(more);
    }

    @Override
    public void update(List<Object> replacement) {
      values = new ArrayList<>(replacement);
    }

    @Override
    public void clear() {
      values.clear();
    }
  }
}
