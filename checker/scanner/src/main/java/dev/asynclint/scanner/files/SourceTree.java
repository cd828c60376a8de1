package dev.asynclint.scanner.files;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** The Java files of one project, indexed by their words. */
public final class SourceTree {
  private static final Set<String> OUTPUT_FOLDERS =
      Set.of(
          "target",
          "build",
          "out",
          "bin",
          "node_modules",
          "generated",
          "generated-sources",
          "generated-src",
          "gen");

  private final Map<JavaFile, Words> files = new LinkedHashMap<>();
  private final Map<String, List<JavaFile>> declaring = new HashMap<>();
  private final Map<String, List<JavaFile>> mentioning = new HashMap<>();
  private final Map<String, List<JavaFile>> inheriting = new HashMap<>();
  private final List<Path> unlistable = new ArrayList<>();
  private final Set<Path> listed = new HashSet<>();

  /**
   * Reads all files under the root, apart from build output, resources and hidden folders.
   *
   * @param asked paths that are read even if they lie in such a folder
   * @param progress told how many files have been read, and of how many
   */
  public SourceTree(Path root, List<Path> asked, BiConsumer<Integer, Integer> progress)
      throws IOException {
    Set<Path> paths = new TreeSet<>();
    list(root, paths);
    for (Path path : asked) {
      if (!path.equals(root)) {
        list(path, paths);
      }
    }
    for (Path path : paths) {
      JavaFile file = new JavaFile(path, root);
      Words words = Words.of(file.read());
      files.put(
          file, new Words(words.packageName(), Set.of(), Set.of(), Set.of(), words.balanced()));
      words.declared().forEach(name -> add(declaring, words.packageName() + ":" + name, file));
      words.mentioned().forEach(name -> add(mentioning, name, file));
      words.inherited().forEach(name -> add(inheriting, name, file));
      progress.accept(files.size(), paths.size());
    }
  }

  public Set<JavaFile> files() {
    return files.keySet();
  }

  /** The folders that could not be listed. */
  public List<Path> unlistable() {
    return unlistable;
  }

  public Set<String> packages() {
    return files.values().stream().map(Words::packageName).collect(Collectors.toSet());
  }

  public boolean looksBroken(JavaFile file) {
    return !Objects.requireNonNull(files.get(file)).balanced();
  }

  /** The files of the package that declare a type of this name, at any depth; the nearest first. */
  public List<JavaFile> declaring(String packageName, String simpleName, JavaFile from) {
    return declaring.getOrDefault(packageName + ":" + simpleName, List.of()).stream()
        .sorted(
            Comparator.<JavaFile>comparingInt(file -> -commonNames(file.path(), from.path()))
                .thenComparing(JavaFile::isTest))
        .toList();
  }

  public List<JavaFile> mentioning(String simpleName) {
    return mentioning.getOrDefault(simpleName, List.of());
  }

  public List<JavaFile> inheriting(String simpleName) {
    return inheriting.getOrDefault(simpleName, List.of());
  }

  private static int commonNames(Path one, Path other) {
    int count = 0;
    while (count < Math.min(one.getNameCount(), other.getNameCount())
        && one.getName(count).equals(other.getName(count))) {
      count++;
    }
    return count;
  }

  private static void add(Map<String, List<JavaFile>> index, String key, JavaFile file) {
    index.computeIfAbsent(key, unused -> new ArrayList<>(1)).add(file);
  }

  /** Of links to folders, only those that bring sources from outside are followed, each once. */
  private void list(Path start, Set<Path> found) throws IOException {
    listed.add(start.toRealPath());
    Files.walkFileTree(
        start,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return !folder.equals(start) && isOutput(folder)
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            String name = String.valueOf(file.getFileName());
            if (name.endsWith(".java") && !name.startsWith(".") && Files.isRegularFile(file)) {
              found.add(file.normalize());
            } else if (Files.isDirectory(file)
                && !isOutput(file)
                && isAmongSources(start.relativize(file))
                && listed.stream().noneMatch(file.toRealPath()::startsWith)) {
              list(file.resolve("."), found);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path path, IOException cause) {
            unlistable.add(path);
            return FileVisitResult.CONTINUE;
          }
        });
  }

  private static boolean isAmongSources(Path relative) {
    return ("/" + relative + "/").replace('\\', '/').contains("/src/");
  }

  /** A package may be called "build" too, so the name counts only beside a build file or "src". */
  private static boolean isOutput(Path folder) {
    String name = String.valueOf(folder.getFileName());
    Path parent = Objects.requireNonNull(folder.getParent());
    boolean atTheTop =
        OUTPUT_FOLDERS.contains(name)
            && (Projects.hasBuildFile(parent)
                || Files.isDirectory(parent.resolve("src"))
                || parent.endsWith("src")
                || parent.endsWith("src/main"));
    // Java files among resources are templates or test data, and are not compiled.
    boolean resources =
        folder.endsWith("src/main/resources") || folder.endsWith("src/test/resources");
    return resources
        || name.startsWith(".")
        || (name.startsWith("generated-") && !Projects.hasBuildFile(folder))
        || name.equals("node_modules")
        || (atTheTop
            && !Projects.hasBuildFile(folder)
            && !(parent.endsWith("src") && !name.startsWith("gen")));
  }
}
