package dev.asynclint.judge.run;

import dev.asynclint.judge.shop.Kind;
import dev.asynclint.judge.shop.Order;
import java.util.List;

/** An input whose properties are decided when they are first read. */
final class LazyOrder extends Order {
  static final List<List<String>> LISTS = List.of(List.of("tea", "jam"), List.of("tea"), List.of());

  private final Decisions decisions;

  LazyOrder(String key, Decisions decisions) {
    super(key, false, 0, null, null, null, null);
    this.decisions = decisions;
  }

  @Override
  public boolean isUrgent() {
    return decisions.holds("urgent");
  }

  @Override
  public int getQuantity() {
    return decisions.decide("quantity", List.of(1, 100));
  }

  @Override
  public String getCoupon() {
    return decisions.holds("coupon") ? "spring" : null;
  }

  @Override
  public Kind getKind() {
    return decisions.decide("kind", List.of(Kind.values()));
  }

  @Override
  public List<String> getItems() {
    return decisions.decide("items", LISTS);
  }

  @Override
  public boolean hasTag(String tag) {
    // Records that differ only in their key must take the same path.
    return decisions.holds(tag.replace(getKey(), ""));
  }
}
