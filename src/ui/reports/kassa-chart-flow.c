/* A flow diagram: ribbons from each source of money to a common trunk, and from there to each use. */

#include "ui/reports/kassa-chart-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_NODE_COUNT 10
#define MAX_COMPACT_NODE_COUNT 4
#define NODE_WIDTH 8
#define NODE_GAP 6
#define RIBBON_OPACITY 0.3

/* In lines of text. */
#define LABEL_HEIGHT 1.9
#define TRUNK_HEIGHT 15
#define COMPACT_TRUNK_HEIGHT 6

typedef struct
{
  KassaChartMark mark; /* without a row for the rest and for the balance */
  const char *label;
  KassaAmount amount; /* positive */
  double y, trunk_y, thickness;
} Node;

typedef struct
{
  Node nodes[MAX_NODE_COUNT + 2];
  guint count;
  KassaAmount sum;
  double height;
} Side;

/* Sources on the left, uses on the right. */
typedef struct
{
  Side sides[2];
  double trunk_height, label_width;
} Diagram;

static int
compare_nodes (gconstpointer first, gconstpointer second)
{
  KassaAmount first_amount = ((const Node *) first)->amount, second_amount = ((const Node *) second)->amount;

  return (first_amount < second_amount) - (first_amount > second_amount);
}

/* Negative spending is a source, and negative income a use. */
static void
collect_nodes (const KassaChart *self, const KassaCanvas *canvas, gboolean are_uses, Side *side)
{
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  KassaChartMark marks[MAX_NODE_COUNT];

  for (guint i = 0; i < self->report->rows->len; i++)
    for (guint is_expense = 0; is_expense <= 1; is_expense++)
      {
        const KassaReportRow *row = self->report->rows->pdata[i];
        KassaAmount amount = kassa_report_column_get (self->columns->pdata[is_expense], row);
        Node node = { { row, self->columns->pdata[is_expense] },
                      row->label,
                      is_expense == (guint) are_uses ? amount : -amount };

        if (node.amount > 0)
          g_array_append_val (nodes, node);
      }
  g_array_sort (nodes, compare_nodes);
  side->count = MIN (nodes->len, self->compact ? MAX_COMPACT_NODE_COUNT : MAX_NODE_COUNT);
  for (guint i = 0; i < side->count; i++)
    marks[i] = g_array_index (nodes, Node, i).mark;
  kassa_chart_assign_colors (marks, side->count, canvas->accent);

  KassaAmount rest = 0;
  for (guint i = 0; i < nodes->len; i++)
    {
      const Node *node = &g_array_index (nodes, Node, i);

      if (i < side->count)
        side->nodes[i] = (Node){ marks[i], node->label, node->amount };
      kassa_amount_add (&side->sum, node->amount, NULL);
      kassa_amount_add (&rest, i < side->count ? 0 : node->amount, NULL);
    }
  if (rest > 0)
    side->nodes[side->count++] = (Node){ .label = _ ("Other"), .amount = rest };
}

static double
get_slot_height (const KassaChart *self, const Node *node)
{
  return MAX (node->thickness, LABEL_HEIGHT * self->line) + NODE_GAP;
}

/* Returns the diagram's height. */
static double
build_diagram (const KassaChart *self, const KassaCanvas *canvas, Diagram *diagram)
{
  Side *sides = diagram->sides;
  double height = 0;

  *diagram = (Diagram){ .trunk_height = (self->compact ? COMPACT_TRUNK_HEIGHT : TRUNK_HEIGHT) * self->line,
                        .label_width = MIN (0.29 * self->width, 10 * self->line) };
  for (int i = 0; i < 2; i++)
    collect_nodes (self, canvas, i, &sides[i]);

  KassaAmount total = MAX (sides[0].sum, sides[1].sum);
  for (int i = 0; i < 2; i++)
    {
      if (sides[i].sum < total)
        sides[i].nodes[sides[i].count++] =
            (Node){ .label = i ? _ ("Left Over") : _ ("From Savings"), .amount = total - sides[i].sum };
      for (Node *node = sides[i].nodes; node < sides[i].nodes + sides[i].count; node++)
        {
          node->thickness = diagram->trunk_height * (double) node->amount / (double) total;
          sides[i].height += get_slot_height (self, node);
        }
      height = MAX (height, sides[i].height);
    }
  for (int i = 0; i < 2; i++)
    {
      double y = (height - sides[i].height) / 2, trunk_y = (height - diagram->trunk_height) / 2;
      double width = diagram->label_width + NODE_WIDTH;

      for (Node *node = sides[i].nodes; node < sides[i].nodes + sides[i].count; node++)
        {
          node->mark.area =
              GRAPHENE_RECT_INIT (i ? self->width - width : 0, y, width, get_slot_height (self, node));
          node->y = y + (get_slot_height (self, node) - node->thickness) / 2;
          node->trunk_y = trunk_y;
          y += get_slot_height (self, node);
          trunk_y += node->thickness;
        }
    }
  return height;
}

void
kassa_flow_lay_out (KassaChart *self, const KassaCanvas *canvas)
{
  Diagram diagram;

  self->height = ceil (build_diagram (self, canvas, &diagram));
  for (int i = 0; i < 2; i++)
    for (guint j = 0; j < diagram.sides[i].count; j++)
      if (diagram.sides[i].nodes[j].mark.row)
        g_array_append_val (self->marks, diagram.sides[i].nodes[j].mark);
}

static void
use_node_color (const KassaCanvas *canvas, const Node *node, double opacity)
{
  if (node->mark.row)
    kassa_canvas_use_color (canvas, node->mark.color, opacity);
  else
    kassa_canvas_use_ink (canvas, 0.35 * opacity);
}

static void
fill_ribbon (cairo_t *cr, const Node *node, double node_x, double trunk_x)
{
  double middle = (node_x + trunk_x) / 2, thickness = MAX (node->thickness, 1);

  cairo_new_path (cr);
  cairo_move_to (cr, node_x, node->y);
  cairo_curve_to (cr, middle, node->y, middle, node->trunk_y, trunk_x, node->trunk_y);
  cairo_rel_line_to (cr, 0, thickness);
  cairo_curve_to (cr, middle, node->trunk_y + thickness, middle, node->y + thickness, node_x,
                  node->y + thickness);
  cairo_fill (cr);
}

static void
draw_node (const KassaChart *self, const KassaCanvas *canvas, const Node *node, double label_width,
           gboolean is_use, gboolean is_active)
{
  double x = is_use ? self->width - label_width - NODE_WIDTH : label_width,
         middle = node->y + node->thickness / 2;
  double text_x = is_use ? x + NODE_WIDTH + 6 : x - 6;
  g_autofree char *amount = kassa_amount_format (node->amount, self->currency, KASSA_AMOUNT_FORMAT_SYMBOL);
  KassaTextStyle text_style = {
    .align = !is_use, .width = label_width - 6, .scale = 0.9, .bold = !node->mark.row
  };

  use_node_color (canvas, node, is_active ? 2 * RIBBON_OPACITY : RIBBON_OPACITY);
  fill_ribbon (canvas->cr, node, is_use ? x : x + NODE_WIDTH,
               (self->width + (is_use ? NODE_WIDTH : -NODE_WIDTH)) / 2);
  use_node_color (canvas, node, 1);
  kassa_canvas_fill_box (canvas, x, node->y, NODE_WIDTH, MAX (node->thickness, 2), 2);
  kassa_canvas_write (canvas, node->label, text_x, middle - 0.9 * self->line, text_style);
  text_style = (KassaTextStyle){ .align = !is_use, .width = label_width - 6, .scale = 0.85, .dimmed = TRUE };
  kassa_canvas_write (canvas, amount, text_x, middle, text_style);
}

void
kassa_flow_draw (const KassaChart *self, const KassaCanvas *canvas, int active)
{
  Diagram diagram;
  double height = build_diagram (self, canvas, &diagram);
  int mark_index = 0;

  for (int i = 0; i < 2; i++)
    for (const Node *node = diagram.sides[i].nodes; node < diagram.sides[i].nodes + diagram.sides[i].count;
         node++)
      draw_node (self, canvas, node, diagram.label_width, i, node->mark.row && mark_index++ == active);
  kassa_canvas_use_ink (canvas, 0.55);
  if (height > 0)
    kassa_canvas_fill_box (canvas, (self->width - NODE_WIDTH) / 2, (height - diagram.trunk_height) / 2,
                           NODE_WIDTH, diagram.trunk_height, 2);
}
