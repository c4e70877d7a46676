#pragma once

#include <glib.h>

/* A lower-case UUID, held by value. It is empty for none. */
typedef struct
{
  char text[37];
} KassaId;

/* A 64-bit digest of an ID, by which the book's local indexes refer to a record, present or not. 0 is none.
 */
typedef gint64 KassaKey;

/* In the place of a person, this stands for the household as a whole. No record has it. */
#define KASSA_HOUSEHOLD_ID "00000000-0000-0000-0000-000000000000"

/* Random and time-ordered (version 7). */
KassaId kassa_id_new (void);
/* A new ID with the timestamp of `id`, so that it sorts at the same position. */
KassaId kassa_id_new_successor (const char *id);
/* The same on every device for the same NULL-terminated parts (version 5). */
KassaId kassa_id_derive (const char *first_part, ...) G_GNUC_NULL_TERMINATED;
/* The ID of a record that accompanies the record `id` in some `role` (version 8). It is the same on every
 * device, but does not count as derived, which for a booking means imported or scheduled. */
KassaId kassa_id_derive_companion (const char *id, const char *role);
gboolean kassa_id_is_companion (const char *id);
/* Empty if `text` is NULL or not an ID. */
KassaId kassa_id_from_string (const char *text);
gboolean kassa_id_is_valid (const char *text);
gboolean kassa_id_is_derived (const char *id);
/* 0 for NULL, for an empty ID and for KASSA_HOUSEHOLD_ID. */
KassaKey kassa_id_get_key (const char *id);
