package dev.asynclint.lsp;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.DidChangeWorkspaceFoldersParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;

/** What the editor tells and asks about files. It is public for LSP4J's reflection. */
public final class Documents implements TextDocumentService, WorkspaceService {
  private final Checks checks;
  private volatile boolean editorChecksVersions;

  Documents(Checks checks) {
    this.checks = checks;
  }

  /** An editor that does not say so cannot take an edit that names a version. */
  void editorChecksVersions(boolean checks) {
    editorChecksVersions = checks;
  }

  @Override
  public void didOpen(DidOpenTextDocumentParams params) {
    checks.edit(
        params.getTextDocument().getUri(),
        params.getTextDocument().getVersion(),
        params.getTextDocument().getText());
  }

  @Override
  public void didChange(DidChangeTextDocumentParams params) {
    params
        .getContentChanges()
        .forEach(
            change ->
                checks.edit(
                    params.getTextDocument().getUri(),
                    params.getTextDocument().getVersion(),
                    change.getText()));
  }

  @Override
  public void didClose(DidCloseTextDocumentParams params) {
    checks.close(params.getTextDocument().getUri());
  }

  @Override
  public void didSave(DidSaveTextDocumentParams params) {
    checks.reread();
  }

  @Override
  public void didChangeWatchedFiles(DidChangeWatchedFilesParams params) {
    checks.reread();
  }

  @Override
  public void didChangeConfiguration(DidChangeConfigurationParams params) {}

  @Override
  public void didChangeWorkspaceFolders(DidChangeWorkspaceFoldersParams params) {}

  @Override
  public CompletableFuture<List<Either<Command, CodeAction>>> codeAction(CodeActionParams params) {
    List<String> kinds = params.getContext().getOnly();
    return checks.ask(
        params.getTextDocument().getUri(),
        List.of(),
        (project, file) ->
            kinds != null && !kinds.contains(CodeActionKind.QuickFix)
                ? List.of()
                : new Messages(project::uriOf)
                        .actions(
                            project.findingsIn(file),
                            params.getRange(),
                            project,
                            editorChecksVersions)
                        .stream()
                        .map(Either::<Command, CodeAction>forRight)
                        .toList());
  }

  @Override
  public CompletableFuture<Hover> hover(HoverParams params) {
    return checks
        .ask(
            params.getTextDocument().getUri(),
            Optional.<Hover>empty(),
            (project, file) -> Messages.hover(project.findingsIn(file), params.getPosition()))
        .thenApply(hover -> hover.orElse(null));
  }
}
