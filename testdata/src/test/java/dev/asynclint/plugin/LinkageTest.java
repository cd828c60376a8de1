package dev.asynclint.plugin;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.asynclint.errorprone.RuleChecker;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** One jar serves several JDKs and Error Prones, whose internals change. CI runs this on each. */
class LinkageTest {
  private static final Pattern UNSTABLE = Pattern.compile("com/(sun|google/errorprone)/.*");

  @Test
  void everyMemberOfJavacAndErrorProneThatThePluginUsesExists() throws Exception {
    Path plugin =
        Path.of(RuleChecker.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Set<List<String>> used = new HashSet<>();
    try (FileSystem jar = Files.isDirectory(plugin) ? null : FileSystems.newFileSystem(plugin);
        Stream<Path> files =
            Files.walk(
                (jar == null ? plugin : jar.getPath("/")).resolve("dev/asynclint/errorprone"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        ClassNode type = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(type, 0);
        type.methods.forEach(
            method -> method.instructions.forEach(instruction -> note(instruction, used)));
      }
    }

    used.removeIf(
        member -> !UNSTABLE.matcher(member.get(0)).matches() || member.get(1).equals("<init>"));
    assertThat(used.size()).isGreaterThan(100);
    for (List<String> member : used) {
      assertWithMessage("members of %s", member.get(0))
          .that(members(Class.forName(member.get(0).replace('/', '.'))))
          .contains(member.get(1) + member.get(2));
    }
  }

  private static void note(AbstractInsnNode instruction, Set<List<String>> used) {
    if (instruction instanceof MethodInsnNode call) {
      used.add(List.of(call.owner, call.name, call.desc));
    } else if (instruction instanceof FieldInsnNode access) {
      used.add(List.of(access.owner, access.name, access.desc));
    }
  }

  private static List<String> members(Class<?> type) {
    return Stream.concat(
            Arrays.stream(type.getMethods())
                .map(method -> method.getName() + Type.getMethodDescriptor(method)),
            Arrays.stream(type.getFields())
                .map(field -> field.getName() + Type.getDescriptor(field.getType())))
        .toList();
  }
}
