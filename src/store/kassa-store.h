#pragma once

/* Registers the features with the write path. A program calls it before it opens a book. */
void kassa_store_init (void);
