package dev.asynclint.runtime;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobInfoImpl;
import org.apache.flink.api.common.TaskInfoImpl;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;

/**
 * The runtime context of the only subtask of a job: metrics and facts about the task, and no state.
 */
final class FunctionEnvironment {
  private final ClassLoader classLoader;
  private final boolean objectReuse;
  private final Map<Object, Runnable> releaseHooks = new LinkedHashMap<>();

  FunctionEnvironment(ClassLoader classLoader, boolean objectReuse) {
    this.classLoader = classLoader;
    this.objectReuse = objectReuse;
  }

  RuntimeContext runtimeContext(int attempt) {
    Object metrics = UnregisteredMetricsGroup.createOperatorMetricGroup();
    Object job = new JobInfoImpl(new JobID(), "asynclint");
    Object task = new TaskInfoImpl("async wait operator", 1, 0, 1, attempt);
    return Stubs.of(
        RuntimeContext.class,
        Map.of(
            "getMetricGroup", none -> metrics,
            "getJobInfo", none -> job,
            "getTaskInfo", none -> task,
            "getExecutionConfig", none -> new ExecutionConfig(),
            "getGlobalJobParameters", none -> Map.of(),
            "getExternalResourceInfos", name -> Set.of(),
            "isObjectReuseEnabled", none -> objectReuse,
            "getUserCodeClassLoader", none -> classLoader,
            "createSerializer", type -> InputCopier.serializerOf((TypeInformation<?>) type[0]),
            "registerUserCodeClassLoaderReleaseHookIfAbsent",
                hook -> releaseHooks.putIfAbsent(hook[0], (Runnable) hook[1])));
  }

  /** As when the job ends and its class loader is released. */
  void release() {
    releaseHooks.values().forEach(Runnable::run);
  }
}
