/** The user's {@code asynclint.toml}, which every host reads alike. */
package dev.asynclint.config;
