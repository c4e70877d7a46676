#pragma once

#include <glib.h>

/* Finds the values in JSON text without building a tree. */

/* A range of the scanned text. `data` is NULL for a missing value. */
typedef struct
{
  const char *data;
  gsize length;
} KassaSpan;

/* Initialize it with the position of a value in NUL-terminated text. A syntax error sets `has_failed`, after
 * which all functions return FALSE or an empty span. */
typedef struct
{
  const char *position;
  guint depth;
  gboolean is_at_first_item;
  gboolean has_failed;
} KassaJsonScanner;

#define KASSA_SPAN(literal) ((KassaSpan) { "" literal, sizeof (literal) - 1 })
#define KASSA_SPAN_IS(span, literal) kassa_span_equals ((span), KASSA_SPAN (literal))

static inline gboolean
kassa_span_equals (KassaSpan first, KassaSpan second)
{
  return first.length == second.length && memcmp (first.data, second.data, first.length) == 0;
}

/* The contents of a string value that has no escape sequence; otherwise an empty span. */
KassaSpan kassa_span_unquote (KassaSpan value);

/* Appends the text of a scanned string without its quotes, or of a member's name. */
void kassa_span_append_unescaped (KassaSpan contents, GString *output);

/* The first character of the next value. */
char kassa_json_scanner_peek (KassaJsonScanner *self);
/* Consumes `bracket`, which is '{' or '['. */
gboolean kassa_json_scanner_enter (KassaJsonScanner *self, char bracket);
/* These move to the next item's value, or consume the closing bracket and return FALSE. `name` has no quotes.
 */
gboolean kassa_json_scanner_next_member (KassaJsonScanner *self, KassaSpan *name);
gboolean kassa_json_scanner_next_element (KassaJsonScanner *self);
KassaSpan kassa_json_scanner_read_value (KassaJsonScanner *self);

/* Reads a value and appends its canonical form: no white space, members sorted by name, and one spelling for
 * each character. Returns by how many bytes its numbers are shorter than `number_width` each. */
gsize kassa_json_scanner_append_canonical (KassaJsonScanner *self, GString *output, gsize number_width);
