package dev.asynclint.errorprone.classfile;

import dev.asynclint.model.Body;
import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.Span;
import dev.asynclint.model.Type;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** A method of a class file. A bridge is a method like any other, which calls the real one. */
final class ClassFileMethod implements Method.Details {
  private static final Map<Method.Trait, Integer> ACCESS =
      Map.of(
          Method.Trait.PUBLIC, Opcodes.ACC_PUBLIC,
          Method.Trait.PROTECTED, Opcodes.ACC_PROTECTED,
          Method.Trait.FINAL, Opcodes.ACC_FINAL,
          Method.Trait.PRIVATE, Opcodes.ACC_PRIVATE,
          Method.Trait.STATIC, Opcodes.ACC_STATIC,
          Method.Trait.ABSTRACT, Opcodes.ACC_ABSTRACT);

  private final ClassFileType owner;
  private final MethodNode node;
  private final ClassPath classPath;
  private final Method method;

  ClassFileMethod(ClassFileType owner, MethodNode node, ClassPath classPath) {
    this.owner = owner;
    this.node = node;
    this.classPath = classPath;
    Set<Method.Trait> traits = EnumSet.noneOf(Method.Trait.class);
    ACCESS.forEach(
        (trait, flag) -> {
          if ((node.access & flag) != 0) {
            traits.add(trait);
          }
        });
    this.method = new Method(owner, node.name, traits, this);
  }

  Method method() {
    return method;
  }

  @Override
  public List<Type> parameterTypes() {
    return owner.reading(() -> classPath.parameterTypes(node.desc));
  }

  @Override
  public Type returnType() {
    return owner.reading(() -> classPath.returnType(node.desc));
  }

  @Override
  public List<Type> thrownTypes() {
    return owner.reading(node.exceptions.stream().map(classPath::internal)::toList);
  }

  @Override
  public Set<String> annotations() {
    return Stream.of(node.visibleAnnotations, node.invisibleAnnotations)
        .filter(Objects::nonNull)
        .flatMap(List::stream)
        .map(annotation -> annotation.desc.replaceAll("^L(.*[/$])?|;$", ""))
        .collect(Collectors.toSet());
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
    return (node.access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0
        ? null
        : owner.reading(this::body);
  }

  @Override
  public boolean mayAssign(Method unused, Field field) {
    for (AbstractInsnNode instruction : owner.withCode(node).instructions) {
      int opcode = instruction.getOpcode();
      if ((opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC)
          && field.name().equals(((FieldInsnNode) instruction).name)) {
        return true;
      }
    }
    return false;
  }

  private Body body() {
    MethodNode code = owner.withCode(node);
    try {
      Operands operands = new Operands(method, code, classPath);
      Instructions instructions =
          new Instructions(method, code, operands, owner.sourceFile(), classPath);
      return new Body(operands.parameters(), new ControlFlow(code, instructions, operands).body());
    } catch (AnalyzerException e) {
      throw owner.unreadable(e);
    }
  }
}
