/* Builds, styles and allocates the slowest pages in idle tasks after the launch, so that opening one for the
 * first time costs no more than returning to it. */

#include "ui/app/kassa-window-private.h"
#include "ui/widgets/kassa-first-layout.h"
#include "ui/widgets/kassa-idle-queue.h"
#include "ui/widgets/kassa-on-screen.h"

#include <malloc.h>

#define PRELOAD_DELAY_MS 1000
#define STAGE_KEY "kassa-preload-stage"

typedef enum
{
  STAGE_DONE, /* also of a page that was not preloaded */
  STAGE_SETUP,
  STAGE_MEASURE,
  STAGE_ALLOCATE,
} Stage;

static void
set_stage (GtkWidget *page, Stage stage)
{
  g_object_set_data (G_OBJECT (page), STAGE_KEY, GINT_TO_POINTER (stage));
}

/* Returns FALSE if the page needs no more work. */
static gboolean
advance_page (KassaWindow *self, const KassaPageInfo *info)
{
  GtkWidget *page = gtk_stack_get_child_by_name (self->pages, info->name);
  int width = gtk_widget_get_width (GTK_WIDGET (self->pages));
  int height = gtk_widget_get_height (GTK_WIDGET (self->pages));

  if (!page)
    {
      set_stage (kassa_window_add_page (self, info), STAGE_SETUP);
      return TRUE;
    }

  Stage stage = GPOINTER_TO_INT (g_object_get_data (G_OBJECT (page), STAGE_KEY));
  if (stage == STAGE_DONE || page == gtk_stack_get_visible_child (self->pages))
    return FALSE;
  if (stage == STAGE_SETUP && kassa_page_run_setup_step (page, self->book))
    return TRUE;

  gtk_widget_set_visible (page, TRUE);
  if (stage == STAGE_SETUP)
    kassa_stack_prepare_hidden_page (page, width, height);
  else if (stage == STAGE_MEASURE)
    gtk_widget_get_preferred_size (page, &(GtkRequisition){ 0 }, NULL);
  else
    kassa_stack_allocate_hidden_page (page, width, height);
  /* GTK styles only visible widgets, in a frame, and that discards their text layouts. */
  gtk_widget_set_visible (page, stage == STAGE_SETUP);
  set_stage (page, stage == STAGE_ALLOCATE ? STAGE_DONE : stage + 1);
  return TRUE;
}

static void run_preload_task (KassaWindow *self);

static gboolean
queue_preload_task (GtkWidget *window, GdkFrameClock *clock, gpointer data)
{
  kassa_idle_queue_add (window, G_CALLBACK (run_preload_task));
  return G_SOURCE_REMOVE;
}

/* A frame passes between two tasks. */
static void
run_preload_task (KassaWindow *self)
{
  /* While the sidebar covers the pages, their size is unknown. */
  if (!self->pages || !gtk_widget_get_mapped (GTK_WIDGET (self->pages))
      || gtk_widget_get_width (GTK_WIDGET (self->pages)) == 0)
    return;
  for (const KassaPageInfo *info = kassa_pages; info->name; info++)
    if (info->is_preloaded && advance_page (self, info))
      {
        gtk_widget_add_tick_callback (GTK_WIDGET (self), queue_preload_task, NULL, NULL);
        return;
      }
  /* Glibc keeps the memory that reads and layouts have freed, several megabytes after each new page. */
  malloc_trim (0);
}

static void
on_delay_elapsed (gpointer data)
{
  KassaWindow *self = data;

  self->preload_id = 0;
  kassa_idle_queue_add (self, G_CALLBACK (run_preload_task));
}

void
kassa_window_schedule_preload (KassaWindow *self)
{
  g_clear_handle_id (&self->preload_id, g_source_remove);
  self->preload_id = g_timeout_add_once (PRELOAD_DELAY_MS, on_delay_elapsed, self);
}
