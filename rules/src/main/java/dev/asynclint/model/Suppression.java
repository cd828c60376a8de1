package dev.asynclint.model;

/**
 * One name in a {@code @SuppressWarnings}.
 *
 * @param span where the name is written
 * @param declaration what it covers
 */
public record Suppression(String name, Span span, Span declaration) {
  public boolean covers(Span place) {
    return declaration.start() <= place.focus() && place.focus() < declaration.end();
  }
}
