#include "ui/widgets/kassa-on-screen.h"

#include "store/book/kassa-query-list.h"
#include "ui/widgets/kassa-idle-queue.h"

#define STEPS_KEY "kassa-setup-steps"
#define UPDATE_KEY "kassa-update"
#define STALE_KEY "kassa-stale"
#define WIDGET_KEY "kassa-widget"

GListModel *
kassa_read_while_shown (gpointer widget, GListModel *list)
{
  g_signal_connect_object (widget, "unmap", G_CALLBACK (kassa_query_list_pause), list, G_CONNECT_SWAPPED);
  g_signal_connect_object (widget, "map", G_CALLBACK (kassa_query_list_resume), list, G_CONNECT_SWAPPED);
  return list;
}

static void
reload_paused_list (KassaQueryList *list)
{
  kassa_query_list_resume (list);
  kassa_query_list_pause (list);
}

static void
queue_reload (KassaQueryList *list)
{
  g_autoptr (GtkWidget) widget = g_weak_ref_get (g_object_get_data (G_OBJECT (list), WIDGET_KEY));

  if (widget && gtk_widget_get_mapped (widget))
    kassa_idle_queue_add (list, G_CALLBACK (reload_paused_list));
}

static void
free_weak_ref (gpointer weak_ref)
{
  g_weak_ref_clear (weak_ref);
  g_free (weak_ref);
}

GListModel *
kassa_read_when_idle (gpointer widget, KassaBook *book, GListModel *list)
{
  GWeakRef *weak_ref = g_new (GWeakRef, 1);

  g_weak_ref_init (weak_ref, widget);
  g_object_set_data_full (G_OBJECT (list), WIDGET_KEY, weak_ref, free_weak_ref);
  kassa_query_list_pause (KASSA_QUERY_LIST (list));
  g_signal_connect_object (book, "changed", G_CALLBACK (queue_reload), list, G_CONNECT_SWAPPED);
  g_signal_connect_object (widget, "map", G_CALLBACK (queue_reload), list, G_CONNECT_SWAPPED);
  return list;
}

static void
call_update (GtkWidget *widget)
{
  void (*update) (GtkWidget *) = g_object_get_data (G_OBJECT (widget), UPDATE_KEY);

  g_object_set_data (G_OBJECT (widget), STALE_KEY, NULL);
  update (widget);
}

static void
on_book_changed (GtkWidget *widget)
{
  if (gtk_widget_get_mapped (widget))
    call_update (widget);
  else
    g_object_set_data (G_OBJECT (widget), STALE_KEY, widget);
}

static void
on_mapped (GtkWidget *widget)
{
  if (g_object_get_data (G_OBJECT (widget), STALE_KEY))
    call_update (widget);
}

void
kassa_update_while_shown (gpointer widget, KassaBook *book, GCallback update)
{
  g_object_set_data (widget, UPDATE_KEY, update);
  g_signal_connect_object (book, "changed", G_CALLBACK (on_book_changed), widget,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_after (widget, "map", G_CALLBACK (on_mapped), NULL);
  call_update (widget);
}

void
kassa_page_add_setup_step (gpointer page, KassaSetupFunc step)
{
  if (!g_object_get_data (page, STEPS_KEY))
    g_object_set_data_full (page, STEPS_KEY, g_queue_new (), (GDestroyNotify) g_queue_free);
  g_queue_push_tail (g_object_get_data (page, STEPS_KEY), step);
}

gboolean
kassa_page_run_setup_step (GtkWidget *page, KassaBook *book)
{
  GQueue *steps = g_object_get_data (G_OBJECT (page), STEPS_KEY);
  KassaSetupFunc step = steps ? g_queue_pop_head (steps) : NULL;

  if (step)
    step (page, book);
  return step != NULL;
}
