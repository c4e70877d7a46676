#include "receipts/kassa-receipt-values.h"

#include "model/kassa-text.h"
#include "receipts/kassa-receipt-facts-private.h"
#include "receipts/kassa-receipt-lines.h"
#include "receipts/kassa-text-layout.h"

#include <math.h>

#define MAX_VALUE_COUNT 300
#define MAX_TEXT_BYTES 300

/* Characters are taken to be equally wide. `start` and `end` are fractions of the box. */
static void
append_value (GArray *values, KassaReceiptValue value, const KassaTextBox *box, double start, double end)
{
  double offset = ((start + end) / 2 - 0.5) * box->width;

  value.x = box->x + offset * cos (box->angle);
  value.y = box->y + offset * sin (box->angle);
  value.width = (end - start) * box->width + box->height / 3;
  value.height = box->height;
  g_array_append_val (values, value);
}

static void
collect_box (GArray *values, const KassaTextBox *box, KassaDateOrder order)
{
  g_autoptr (GString) text = g_string_new_take (kassa_text_fold_for_search (box->text));
  guint previous_count = values->len;
  int start, end;

  g_string_replace (text, KASSA_DOUBT, "", 0);

  double length = (double) text->len;
  KassaDate date = kassa_receipt_parse_date (text->str, order, kassa_date_today (), &start, &end);
  KassaAmount last = kassa_receipt_line_parse (text->str).last;
  g_auto (GStrv) words = g_strsplit (last ? text->str : "", " ", -1);
  double offset = 0;

  if (date)
    append_value (values, (KassaReceiptValue){ .date = date }, box, start / length, end / length);
  for (char **word = words; *word; word++)
    {
      KassaAmount amount = ABS (kassa_receipt_line_parse (*word).last);
      double word_end = offset + (double) strlen (*word);

      if (amount)
        append_value (values, (KassaReceiptValue){ amount }, box, offset / length, word_end / length);
      offset = word_end + 1;
    }
  /* The amount has a space in it. */
  if (last && values->len == previous_count)
    append_value (values, (KassaReceiptValue){ ABS (last) }, box, 0, 1);
}

void
kassa_receipt_values_collect (GArray *values, GArray *boxes, int page, double page_width, double page_height,
                              KassaDateOrder order)
{
  guint first = values->len;

  for (guint i = 0; i < boxes->len && values->len < MAX_VALUE_COUNT; i++)
    {
      const KassaTextBox *box = &g_array_index (boxes, KassaTextBox, i);

      if (strpbrk (box->text, "0123456789") && strlen (box->text) <= MAX_TEXT_BYTES)
        collect_box (values, box, order);
    }
  for (guint i = first; i < values->len; i++)
    {
      KassaReceiptValue *value = &g_array_index (values, KassaReceiptValue, i);

      value->page = page;
      value->x /= page_width;
      value->y /= page_height;
      value->width /= page_width;
      value->height /= page_height;
    }
}

JsonArray *
kassa_receipt_values_to_json (GArray *values)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; i < values->len; i++)
    {
      const KassaReceiptValue *value = &g_array_index (values, KassaReceiptValue, i);
      JsonObject *object = json_object_new ();

      json_object_set_int_member (object, "amount", value->amount);
      kassa_json_set_date (object, "date", value->date);
      json_object_set_int_member (object, "page", value->page);
      json_object_set_double_member (object, "x", value->x);
      json_object_set_double_member (object, "y", value->y);
      json_object_set_double_member (object, "width", value->width);
      json_object_set_double_member (object, "height", value->height);
      json_array_add_object_element (array, object);
    }
  return array;
}

GArray *
kassa_receipt_values_from_json (JsonArray *array)
{
  GArray *values = g_array_new (FALSE, FALSE, sizeof (KassaReceiptValue));

  for (guint i = 0; i < kassa_json_array_length (array); i++)
    {
      JsonObject *object = kassa_json_array_get_object (array, i);
      KassaReceiptValue value = {
        .amount = kassa_json_get_int (object, "amount"),
        .date = kassa_json_get_date (object, "date"),
        .page = (int) kassa_json_get_int (object, "page"),
        .x = json_object_get_double_member (object, "x"),
        .y = json_object_get_double_member (object, "y"),
        .width = json_object_get_double_member (object, "width"),
        .height = json_object_get_double_member (object, "height"),
      };

      g_array_append_val (values, value);
    }
  return values;
}
