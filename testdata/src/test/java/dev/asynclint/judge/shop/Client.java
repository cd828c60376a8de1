package dev.asynclint.judge.shop;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A non-blocking client. The analyser is shown no implementation. */
public interface Client {
  /** Takes the outcome of one request. */
  interface Listener {
    void onReply(String value);

    void onFailure(Throwable error);
  }

  /** The value is null for a miss. No other request answers null. */
  CompletableFuture<String> get(String key);

  void get(String key, Listener listener);

  CompletableFuture<Boolean> exists(String key);

  CompletableFuture<Kind> classify(String key);

  CompletableFuture<List<String>> search(String key);
}
