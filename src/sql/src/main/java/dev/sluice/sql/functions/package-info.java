/**
 * Each operator and function: its names, the types that it takes, and its operation. Not public
 * API.
 */
@NullMarked
package dev.sluice.sql.functions;

import org.jspecify.annotations.NullMarked;
