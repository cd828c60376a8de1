package dev.asynclint.config;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which configuration applies to each file of a project. */
public final class Configurations {
  public static final Configurations NONE = only(Configuration.DEFAULT);

  private final @Nullable Path root;
  private final Configuration outermost;
  private final Map<Path, Configuration> byFolder = new HashMap<>();

  private Configurations(@Nullable Path root, Configuration outermost) {
    this.root = root;
    this.outermost = outermost;
  }

  /** Those in the folders from the project's root down to the file. The nearest wins. */
  public static Configurations under(Path root) {
    return new Configurations(root, Configuration.DEFAULT);
  }

  public static Configurations only(Configuration named) {
    return new Configurations(null, named);
  }

  /** A mistake in a file on the way is an {@link InvalidSettings}. */
  public synchronized Configuration of(Path file) {
    return root == null ? outermost : in(file.startsWith(root) ? file.getParent() : root, root);
  }

  public boolean excludes(Path file) {
    return of(file).excludes(file);
  }

  private Configuration in(@Nullable Path folder, Path top) {
    if (folder == null || !folder.startsWith(top)) {
      return outermost;
    }
    Configuration known = byFolder.get(folder);
    if (known == null) {
      Configuration outer = in(folder.getParent(), top);
      Path own = folder.resolve(Configuration.FILE_NAME);
      known =
          Files.exists(own, LinkOption.NOFOLLOW_LINKS) && !outer.excludes(folder)
              ? Configuration.read(own).within(outer)
              : outer;
      byFolder.put(folder, known);
    }
    return known;
  }
}
