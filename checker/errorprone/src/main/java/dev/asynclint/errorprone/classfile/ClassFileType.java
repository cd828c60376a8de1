package dev.asynclint.errorprone.classfile;

import dev.asynclint.model.AbstractType;
import dev.asynclint.model.CannotAnalyse;
import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.SourceFile;
import dev.asynclint.model.Type;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.tools.JavaFileObject;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** A class on the class path. Its declarations are read when first needed, and its code later. */
public final class ClassFileType extends AbstractType {
  private static final int DECLARATIONS_ONLY = ClassReader.SKIP_CODE | ClassReader.SKIP_FRAMES;

  private final String name;
  private final JavaFileObject file;
  private final Provenance provenance;
  private final ClassPath classPath;
  private final Map<String, Field> fields = new HashMap<>();
  private @Nullable ClassNode declarations;
  private @Nullable ClassNode code;
  private @Nullable List<Type> supertypes;
  private @Nullable List<Method> methods;

  public ClassFileType(String name, JavaFileObject file, ClassPath classPath) {
    this.name = name;
    this.file = file;
    this.provenance =
        file.getName().endsWith(")") || "jar".equals(file.toUri().getScheme())
            ? Provenance.JAR
            : Provenance.CLASS_DIRECTORY;
    this.classPath = classPath;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Provenance provenance() {
    return provenance;
  }

  @Override
  public boolean isAbstract() {
    return (declarations().access & Opcodes.ACC_ABSTRACT) != 0;
  }

  @Override
  public List<Type> supertypes() {
    if (supertypes == null) {
      ClassNode node = declarations();
      supertypes =
          reading(
              Stream.concat(Stream.ofNullable(node.superName), node.interfaces.stream())
                      .map(classPath::internal)
                  ::toList);
    }
    return supertypes;
  }

  @Override
  public List<Method> methods() {
    if (methods == null) {
      List<MethodNode> nodes = declarations().methods;
      methods =
          reading(
              () ->
                  nodes.stream()
                      .filter(node -> !onlyNarrowsItsReturnType(node, nodes))
                      .map(node -> new ClassFileMethod(this, node, classPath).method())
                      .toList());
    }
    return methods;
  }

  @Override
  public List<Field> enumConstants() {
    return (declarations().access & Opcodes.ACC_ENUM) == 0
        ? List.of()
        : declarations().fields.stream()
            .filter(node -> (node.access & Opcodes.ACC_ENUM) != 0)
            .map(this::field)
            .toList();
  }

  public @Nullable Method declared(String methodName, List<Type> parameterTypes) {
    return methodsNamed(methodName).stream()
        .filter(method -> method.parameterTypes().equals(parameterTypes))
        .findFirst()
        .orElse(null);
  }

  public @Nullable Field field(String fieldName) {
    return declarations().fields.stream()
        .filter(node -> node.name.equals(fieldName))
        .findFirst()
        .map(this::field)
        .orElse(null);
  }

  private Field field(FieldNode node) {
    return fields.computeIfAbsent(
        node.name,
        unused ->
            new Field(
                this,
                node.name,
                reading(() -> classPath.described(org.objectweb.asm.Type.getType(node.desc))),
                trait -> (node.access & flagOf(trait)) != 0,
                null));
  }

  private static int flagOf(Field.Trait trait) {
    return switch (trait) {
      case FINAL -> Opcodes.ACC_FINAL;
      case STATIC -> Opcodes.ACC_STATIC;
      case TRANSIENT -> Opcodes.ACC_TRANSIENT;
      case VOLATILE -> Opcodes.ACC_VOLATILE;
    };
  }

  /** Where the class was found. */
  public URI location() {
    return file.toUri();
  }

  SourceFile sourceFile() {
    return new CompiledFile(
        Objects.requireNonNullElse(declarations().sourceFile, simpleName() + ".class"),
        packageName(),
        classPath);
  }

  /** ASM checks a name or a descriptor only when it is used, so that is where damage shows. */
  <T> T reading(Supplier<T> part) {
    try {
      return part.get();
    } catch (CannotAnalyse e) {
      throw e;
    } catch (RuntimeException | AssertionError e) {
      throw unreadable(e);
    }
  }

  CannotAnalyse unreadable(Throwable cause) {
    return new CannotAnalyse("cannot read " + file.getName() + ": " + cause, cause);
  }

  MethodNode withCode(MethodNode declared) {
    if (code == null) {
      code = read(ClassReader.SKIP_FRAMES);
    }
    return code.methods.get(declarations().methods.indexOf(declared));
  }

  private record CompiledFile(String name, String packageName, ClassPath classPath)
      implements SourceFile {
    @Override
    public boolean accepted(String rule, int line) {
      return classPath.acceptedIn(packageName, name).covers(rule, line);
    }

    @Override
    public CharSequence text() {
      return "";
    }
  }

  private ClassNode declarations() {
    if (declarations == null) {
      declarations = read(DECLARATIONS_ONLY);
    }
    return declarations;
  }

  private ClassNode read(int options) {
    try (InputStream bytes = file.openInputStream()) {
      ClassNode node = new ClassNode();
      new ClassReader(bytes).accept(node, options);
      return node;
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  /** Such a bridge has the parameters of the method that it calls, and would hide it. */
  private static boolean onlyNarrowsItsReturnType(MethodNode bridge, List<MethodNode> all) {
    if ((bridge.access & Opcodes.ACC_BRIDGE) == 0) {
      return false;
    }
    String parameters = bridge.desc.substring(0, bridge.desc.indexOf(')') + 1);
    return all.stream()
        .anyMatch(
            other ->
                (other.access & Opcodes.ACC_BRIDGE) == 0
                    && other.name.equals(bridge.name)
                    && other.desc.startsWith(parameters));
  }
}
