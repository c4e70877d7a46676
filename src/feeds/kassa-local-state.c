#include "feeds/kassa-local-state.h"

static char *
build_path (KassaBook *book, const char *name, const char *suffix)
{
  return g_strconcat (g_get_user_state_dir (), "/kassa/feeds/",
                      kassa_id_derive ("local state", kassa_book_get_id (book), NULL).text, "-", name, suffix,
                      NULL);
}

static void
create_parent_directory (const char *path)
{
  g_autofree char *directory = g_path_get_dirname (path);

  g_mkdir_with_parents (directory, 0700);
}

JsonObject *
kassa_local_state_load (KassaBook *book, const char *name)
{
  g_autofree char *path = build_path (book, name, ".json"), *text = NULL;
  JsonObject *state = g_file_get_contents (path, &text, NULL, NULL) ? kassa_json_parse (text, -1) : NULL;

  return state ? state : json_object_new ();
}

gboolean
kassa_local_state_save (KassaBook *book, const char *name, JsonObject *state, GError **error)
{
  g_autofree char *path = build_path (book, name, ".json"), *text = kassa_json_print (state);

  create_parent_directory (path);
  return g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

KassaFileLock *
kassa_local_state_lock (KassaBook *book, const char *name, GCancellable *cancellable, GError **error)
{
  g_autofree char *path = build_path (book, name, ".lock");

  create_parent_directory (path);
  return kassa_file_lock_acquire (path, cancellable, error);
}
