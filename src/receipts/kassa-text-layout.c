#include "receipts/kassa-text-layout.h"

#include <math.h>

/* The slope at a box is averaged over this many boxes before and after it in vertical order. */
#define SLOPE_NEIGHBOR_COUNT 12

typedef struct
{
  const KassaTextBox *box;
  double level_y; /* where its row crosses the middle of the page */
  guint row;
} Cell;

static void
clear_box (gpointer box)
{
  g_free (((KassaTextBox *) box)->text);
}

GArray *
kassa_text_boxes_new (void)
{
  GArray *boxes = g_array_new (FALSE, FALSE, sizeof (KassaTextBox));

  g_array_set_clear_func (boxes, clear_box);
  return boxes;
}

static int
compare_level_y (const void *a, const void *b)
{
  const Cell *first = a, *second = b;

  return (first->level_y > second->level_y) - (first->level_y < second->level_y);
}

static int
compare_reading_order (const void *a, const void *b)
{
  const Cell *first = a, *second = b;

  if (first->row != second->row)
    return first->row > second->row ? 1 : -1;
  return (first->box->x > second->box->x) - (first->box->x < second->box->x);
}

/* The angle of a long box is more exact, so it weighs more. */
static double
estimate_slope (const Cell *cells, int count, int index)
{
  double sum = 0, weight_sum = 1e-9;

  for (int i = MAX (0, index - SLOPE_NEIGHBOR_COUNT); i < MIN (count, index + SLOPE_NEIGHBOR_COUNT + 1); i++)
    {
      double weight = pow (cells[i].box->width / MAX (cells[i].box->height, 1), 2) / (4 + ABS (i - index));

      sum += weight * cells[i].box->angle;
      weight_sum += weight;
    }
  return tan (sum / weight_sum);
}

static double
get_gap (const KassaTextBox *a, const KassaTextBox *b)
{
  return fabs (a->x - b->x) - (a->width + b->width) / 2;
}

static gboolean
continues_row (const Cell *row_start, const Cell *cell)
{
  double y_sum = 0, height = cell->box->height;

  for (const Cell *other = row_start; other < cell; other++)
    {
      if (get_gap (other->box, cell->box) < -1.5 * MIN (other->box->height, cell->box->height))
        return FALSE;
      y_sum += other->level_y;
    }
  return cell->level_y - y_sum / (double) (cell - row_start) < 0.25 * (height + row_start->box->height);
}

void
kassa_text_boxes_append_rows (GArray *boxes, GString *text)
{
  int count = boxes->len;
  g_autofree Cell *cells = g_new0 (Cell, count + 1);
  double middle_x = 0;

  for (int i = 0; i < count; i++)
    {
      cells[i].box = &g_array_index (boxes, KassaTextBox, i);
      cells[i].level_y = cells[i].box->y;
      middle_x += cells[i].box->x / count;
    }
  qsort (cells, count, sizeof *cells, compare_level_y);
  for (int i = 0; i < count; i++)
    cells[i].level_y -= estimate_slope (cells, count, i) * (cells[i].box->x - middle_x);
  qsort (cells, count, sizeof *cells, compare_level_y);
  for (int i = 1, row_start = 0; i < count; i++)
    {
      /* The limit keeps the time linear on a page with all of its text on one row. */
      if (i - row_start > 100 || !continues_row (&cells[row_start], &cells[i]))
        row_start = i;
      cells[i].row = row_start;
    }
  qsort (cells, count, sizeof *cells, compare_reading_order);
  for (int i = 0; i < count; i++)
    {
      g_string_append (text, cells[i].box->text);
      if (i + 1 == count || cells[i + 1].row != cells[i].row)
        g_string_append_c (text, '\n');
      else
        g_string_append_c (text,
                           get_gap (cells[i].box, cells[i + 1].box) > 2 * cells[i].box->height ? '\t' : ' ');
    }
}
