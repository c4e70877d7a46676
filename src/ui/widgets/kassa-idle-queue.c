#include "ui/widgets/kassa-idle-queue.h"

typedef struct
{
  GObject *object; /* weak */
  void (*run) (gpointer object);
} Task;

static GQueue tasks = G_QUEUE_INIT;
static guint source_id;

static gboolean
run_next_task (gpointer data)
{
  g_autofree Task *task = g_queue_pop_head (&tasks);
  g_autoptr (GObject) object = task->object ? g_object_ref (task->object) : NULL;

  g_clear_weak_pointer (&task->object);
  if (object)
    task->run (object);
  if (tasks.length > 0)
    return G_SOURCE_CONTINUE;
  source_id = 0;
  return G_SOURCE_REMOVE;
}

void
kassa_idle_queue_add (gpointer object, GCallback task)
{
  for (const GList *link = tasks.head; link; link = link->next)
    if (((Task *) link->data)->object == object && G_CALLBACK (((Task *) link->data)->run) == task)
      return;

  Task *added = g_new0 (Task, 1);

  g_set_weak_pointer (&added->object, object);
  added->run = (void (*) (gpointer)) task;
  g_queue_push_tail (&tasks, added);
  if (!source_id)
    source_id = g_idle_add (run_next_task, NULL);
}
