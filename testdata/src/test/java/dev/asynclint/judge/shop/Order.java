package dev.asynclint.judge.shop;

import java.util.List;
import java.util.Set;

/** The input of generated functions. No property says anything about another. */
public class Order {
  private final String key;
  private final boolean urgent;
  private final int quantity;
  private final String coupon;
  private final Kind kind;
  private final List<String> items;
  private final Set<String> tags;

  public Order(
      String key,
      boolean urgent,
      int quantity,
      String coupon,
      Kind kind,
      List<String> items,
      Set<String> tags) {
    this.key = key;
    this.urgent = urgent;
    this.quantity = quantity;
    this.coupon = coupon;
    this.kind = kind;
    this.items = items;
    this.tags = tags;
  }

  public String getKey() {
    return key;
  }

  public boolean isUrgent() {
    return urgent;
  }

  public int getQuantity() {
    return quantity;
  }

  public String getCoupon() {
    return coupon;
  }

  public Kind getKind() {
    return kind;
  }

  public List<String> getItems() {
    return items;
  }

  public boolean hasTag(String tag) {
    return tags.contains(tag);
  }
}
