#pragma once

/* SQLite's locks belong to the process, which loses them all whenever it closes any descriptor of the file. A
 * file chooser does that when it looks into a book, and another program would then delete the log that this
 * one still writes to. This makes the locks belong to SQLite's own descriptors.
 *
 * The first connection to a file so holds its lock, and only if that closes last is the log tidied away. */
void kassa_db_use_own_locks (void);
