package dev.asynclint.model;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The details of a method that has no declaration to read: one that is missing, or implicit. */
public class Signature implements Method.Details {
  private final List<Type> parameterTypes;
  private final Type returnType;

  public Signature(List<Type> parameterTypes, Type returnType) {
    this.parameterTypes = parameterTypes;
    this.returnType = returnType;
  }

  @Override
  public List<Type> parameterTypes() {
    return parameterTypes;
  }

  @Override
  public Type returnType() {
    return returnType;
  }

  @Override
  public List<Type> thrownTypes() {
    return List.of();
  }

  @Override
  public Set<String> annotations() {
    return Set.of();
  }

  @Override
  public Set<List<Type>> bridgedParameterTypes() {
    return Set.of();
  }

  @Override
  public @Nullable Span span() {
    return null;
  }

  @Override
  public @Nullable Body translate() {
    return null;
  }
}
