package dev.asynclint.runtime;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.InvalidProgramException;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.api.common.functions.util.FunctionUtils;
import org.apache.flink.api.java.ClosureCleaner;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** The task's copy of the user's function, with the life cycle that a cluster gives it. */
final class DeployedFunction<IN, OUT> {
  private final AsyncFunction<IN, OUT> function;
  private final FunctionEnvironment environment;
  private final FunctionState state = new FunctionState();

  DeployedFunction(AsyncFunction<IN, OUT> original, OperatorSettings settings) {
    ClosureCleaner.clean(original, ExecutionConfig.ClosureCleanerLevel.RECURSIVE, true);
    function = shipped(original, "The function");
    environment =
        new FunctionEnvironment(original.getClass().getClassLoader(), settings.objectReuse());
  }

  /** A copy made by Java serialization, so transient fields are null in it. */
  static <T extends Serializable> T shipped(T original, String what) {
    try {
      return InstantiationUtil.clone(original, Thread.currentThread().getContextClassLoader());
    } catch (IOException | ClassNotFoundException e) {
      throw new InvalidProgramException(what + " is not serializable: " + e.getMessage(), e);
    }
  }

  AsyncFunction<IN, OUT> get() {
    return function;
  }

  /** Only a rich function is given a context and opened. */
  void open(@Nullable Map<String, List<Object>> restored) throws Exception {
    FunctionUtils.setFunctionRuntimeContext(
        function, environment.runtimeContext(restored == null ? 0 : 1));
    if (function instanceof CheckpointedFunction checkpointed) {
      state.initialize(checkpointed, restored);
    }
    FunctionUtils.openFunction(function, DefaultOpenContext.INSTANCE);
  }

  Map<String, List<Object>> snapshotState() throws Exception {
    return function instanceof CheckpointedFunction checkpointed
        ? state.snapshot(checkpointed)
        : Map.of();
  }

  void close() throws Exception {
    try {
      FunctionUtils.closeFunction(function);
    } finally {
      environment.release();
    }
  }
}
