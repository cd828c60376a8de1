package dev.asynclint.runtime.testkit;

import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A simulated service. Put it behind the function's client; it survives the function's
 * serialization, as do method references such as {@code backend::call}.
 */
public final class Backend<K, V> implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Map<UUID, WeakReference<Backend<?, ?>>> BY_ID = new ConcurrentHashMap<>();

  /** What a request fails with in {@link Scenario#FAILING}. */
  public static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Failure(String message) {
      super(message);
    }
  }

  private final UUID id = UUID.randomUUID();
  private final transient Function<? super K, ? extends V> answer;
  private final transient AtomicReference<@Nullable Service> service = new AtomicReference<>();

  private Backend(Function<? super K, ? extends V> answer) {
    this.answer = answer;
  }

  /** A backend that gives these answers. An exception from the function fails the request. */
  public static <K, V> Backend<K, V> answering(Function<? super K, ? extends V> answer) {
    Backend<K, V> backend = new Backend<>(Objects.requireNonNull(answer, "answer"));
    BY_ID.values().removeIf(reference -> reference.get() == null);
    BY_ID.put(backend.id, new WeakReference<>(backend));
    return backend;
  }

  /** As a non-blocking client: the future completes on the client's one thread. */
  public CompletableFuture<V> call(K key) {
    return service().call(this, key, () -> answer.apply(key));
  }

  /** As a blocking client: the calling thread waits for the response. */
  public V callBlocking(K key) {
    return service().callBlocking(this, key, () -> answer.apply(key));
  }

  void attach(Service running) {
    if (!service.compareAndSet(null, running)) {
      throw new IllegalStateException(
          "This backend is in use by another run, or was given twice; make one for each test");
    }
  }

  void detach(Service finished) {
    service.compareAndSet(finished, null);
  }

  private Service service() {
    Service running = service.get();
    if (running == null) {
      throw new IllegalStateException(
          "This backend is not part of a run; pass it to AsyncTestKit.against");
    }
    return running;
  }

  private Object readResolve() {
    WeakReference<Backend<?, ?>> original = BY_ID.get(id);
    return Objects.requireNonNull(
        original == null ? null : original.get(), "A backend works only in the JVM that made it");
  }
}
