#include "crypto/kassa-json-scanner.h"

#include <stdlib.h>

#define MAX_DEPTH 64
#define CODE_UNIT_LENGTH 6

typedef struct
{
  KassaSpan name;
  const char *value;
} Member;

KassaSpan
kassa_span_unquote (KassaSpan value)
{
  if (value.length < 2 || value.data[0] != '"' || memchr (value.data, '\\', value.length))
    return (KassaSpan){ NULL, 0 };
  return (KassaSpan){ value.data + 1, value.length - 2 };
}

static gboolean
fail_scan (KassaJsonScanner *self)
{
  self->has_failed = TRUE;
  self->position = "";
  return FALSE;
}

char
kassa_json_scanner_peek (KassaJsonScanner *self)
{
  const char *position = self->position;

  while (*position == ' ' || *position == '\n' || *position == '\t' || *position == '\r')
    position++;
  self->position = position;
  return *position;
}

static gboolean
consume_character (KassaJsonScanner *self, char expected)
{
  if (kassa_json_scanner_peek (self) != expected)
    return fail_scan (self);
  self->position++;
  return TRUE;
}

/* The UTF-16 code unit of the sequence \uXXXX at `text`, or -1 if there is none. */
static int
parse_code_unit (const char *text)
{
  int unit = 0;

  if (text[0] != '\\' || text[1] != 'u')
    return -1;
  for (int i = 2; i < CODE_UNIT_LENGTH; i++)
    {
      if (!g_ascii_isxdigit (text[i]))
        return -1;
      unit = unit * 16 + g_ascii_xdigit_value (text[i]);
    }
  return unit;
}

/* The character of the escape sequence at `*position`, or 0 if it is malformed. NUL and an unpaired
 * surrogate, which no C string can hold, give the replacement character. */
static gunichar
read_escape (const char **position)
{
  static const char letters[] = "\"\\/bfnrt", characters[] = "\"\\/\b\f\n\r\t";
  const char *letter = (*position)[1] ? strchr (letters, (*position)[1]) : NULL;

  if (letter)
    {
      *position += 2;
      return characters[letter - letters];
    }

  int unit = parse_code_unit (*position);
  if (unit < 0)
    return 0;
  *position += CODE_UNIT_LENGTH;
  if ((unit & ~0x3ff) != 0xd800 || (parse_code_unit (*position) & ~0x3ff) != 0xdc00)
    return unit > 0 && g_unichar_validate (unit) ? unit : 0xfffd;

  int low_unit = parse_code_unit (*position);
  *position += CODE_UNIT_LENGTH;
  return 0x10000 + ((unit & 0x3ff) << 10) + (low_unit & 0x3ff);
}

static void
append_contents (GString *output, KassaSpan contents, gboolean is_canonical)
{
  const char *position = contents.data, *end = position + contents.length, *backslash;

  while ((backslash = memchr (position, '\\', end - position)))
    {
      g_string_append_len (output, position, backslash - position);
      position = backslash;

      gunichar character = read_escape (&position);
      if (is_canonical && (character < ' ' || character == '"' || character == '\\'))
        g_string_append_printf (output, "\\u%04x", character);
      else
        g_string_append_unichar (output, character);
    }
  g_string_append_len (output, position, end - position);
}

void
kassa_span_append_unescaped (KassaSpan contents, GString *output)
{
  append_contents (output, contents, FALSE);
}

static gboolean
skip_string (KassaJsonScanner *self)
{
  if (!consume_character (self, '"'))
    return FALSE;
  for (;;)
    {
      self->position += strcspn (self->position, "\"\\");
      if (*self->position != '\\')
        return consume_character (self, '"');
      if (!read_escape (&self->position))
        return fail_scan (self);
    }
}

static gboolean
skip_digits (KassaJsonScanner *self)
{
  if (!g_ascii_isdigit (*self->position))
    return fail_scan (self);
  while (g_ascii_isdigit (*self->position))
    self->position++;
  return TRUE;
}

static void
skip_number (KassaJsonScanner *self)
{
  self->position += *self->position == '-';
  if (*self->position == '0')
    self->position++;
  else
    skip_digits (self);
  if (*self->position == '.')
    {
      self->position++;
      skip_digits (self);
    }
  if (*self->position == 'e' || *self->position == 'E')
    {
      self->position += self->position[1] == '+' || self->position[1] == '-' ? 2 : 1;
      skip_digits (self);
    }
}

static void
skip_literal (KassaJsonScanner *self, const char *literal)
{
  if (g_str_has_prefix (self->position, literal))
    self->position += strlen (literal);
  else
    fail_scan (self);
}

gboolean
kassa_json_scanner_enter (KassaJsonScanner *self, char bracket)
{
  self->is_at_first_item = TRUE;
  return (++self->depth <= MAX_DEPTH || fail_scan (self)) && consume_character (self, bracket);
}

static gboolean
advance_to_item (KassaJsonScanner *self, char closing_bracket)
{
  gboolean is_first = self->is_at_first_item;

  self->is_at_first_item = FALSE;
  if (kassa_json_scanner_peek (self) != closing_bracket)
    return is_first ? !self->has_failed : consume_character (self, ',');
  self->position++;
  self->depth--;
  return FALSE;
}

gboolean
kassa_json_scanner_next_member (KassaJsonScanner *self, KassaSpan *name)
{
  if (!advance_to_item (self, '}'))
    return FALSE;
  kassa_json_scanner_peek (self);

  const char *start = self->position;
  if (!skip_string (self))
    return FALSE;
  *name = (KassaSpan){ start + 1, self->position - start - 2 };
  return consume_character (self, ':');
}

gboolean
kassa_json_scanner_next_element (KassaJsonScanner *self)
{
  return advance_to_item (self, ']');
}

KassaSpan
kassa_json_scanner_read_value (KassaJsonScanner *self)
{
  char first = kassa_json_scanner_peek (self);
  const char *start = self->position;
  KassaSpan name;

  if (first == '"')
    skip_string (self);
  else if (first == '{' && kassa_json_scanner_enter (self, '{'))
    while (kassa_json_scanner_next_member (self, &name))
      kassa_json_scanner_read_value (self);
  else if (first == '[' && kassa_json_scanner_enter (self, '['))
    while (kassa_json_scanner_next_element (self))
      kassa_json_scanner_read_value (self);
  else if (first == 't' || first == 'f' || first == 'n')
    skip_literal (self, first == 't' ? "true" : first == 'f' ? "false" : "null");
  else
    skip_number (self);
  return self->has_failed ? (KassaSpan){ NULL, 0 } : (KassaSpan){ start, self->position - start };
}

/* `contents` is a scanned string without its quotes. */
static void
append_canonical_string (GString *output, KassaSpan contents)
{
  append_contents (g_string_append_c (output, '"'), contents, TRUE);
  g_string_append_c (output, '"');
}

static int
compare_members (gconstpointer first, gconstpointer second)
{
  KassaSpan a = ((const Member *) first)->name, b = ((const Member *) second)->name;
  int order = memcmp (a.data, b.data, MIN (a.length, b.length));

  return order != 0 ? order : (a.length > b.length) - (a.length < b.length);
}

static gsize
append_canonical_object (KassaJsonScanner *self, GString *output, gsize number_width)
{
  g_autoptr (GArray) members = g_array_sized_new (FALSE, FALSE, sizeof (Member), 8);
  gsize shortfall = 0;

  kassa_json_scanner_enter (self, '{');
  for (Member member; kassa_json_scanner_next_member (self, &member.name);)
    {
      member.value = kassa_json_scanner_read_value (self).data;
      g_array_append_val (members, member);
    }
  g_array_sort (members, compare_members);

  g_string_append_c (output, '{');
  for (guint i = 0; i < members->len && !self->has_failed; i++)
    {
      const Member *member = &g_array_index (members, Member, i);

      if (i > 0)
        g_string_append_c (output, ',');
      append_canonical_string (output, member->name);
      g_string_append_c (output, ':');
      shortfall +=
          kassa_json_scanner_append_canonical (&(KassaJsonScanner){ member->value }, output, number_width);
    }
  g_string_append_c (output, '}');
  return shortfall;
}

static gsize
append_canonical_array (KassaJsonScanner *self, GString *output, gsize number_width)
{
  gsize shortfall = 0;

  kassa_json_scanner_enter (self, '[');
  g_string_append_c (output, '[');
  for (guint i = 0; kassa_json_scanner_next_element (self); i++)
    {
      if (i > 0)
        g_string_append_c (output, ',');
      shortfall += kassa_json_scanner_append_canonical (self, output, number_width);
    }
  g_string_append_c (output, ']');
  return shortfall;
}

gsize
kassa_json_scanner_append_canonical (KassaJsonScanner *self, GString *output, gsize number_width)
{
  char first = kassa_json_scanner_peek (self);

  if (first == '{')
    return append_canonical_object (self, output, number_width);
  if (first == '[')
    return append_canonical_array (self, output, number_width);

  KassaSpan value = kassa_json_scanner_read_value (self);
  if (self->has_failed)
    return 0;
  if (first == '"')
    append_canonical_string (output, (KassaSpan){ value.data + 1, value.length - 2 });
  else
    g_string_append_len (output, value.data, (gssize) value.length);
  return first == '-' || g_ascii_isdigit (first) ? number_width - MIN (number_width, value.length) : 0;
}
