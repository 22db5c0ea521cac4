// Calls twofold_run, and passes its events to an R function.

#define R_NO_REMAP
#include <R.h>
#include <R_ext/Rdynload.h>
#include <Rinternals.h>
#include <setjmp.h>
#include <twofold/c_api.h>

typedef struct {
  SEXP handler;
  // Where R was going when it tried to jump over the library, for an interrupt or a condition.
  SEXP destination;
  int jumped;
  jmp_buf landing;
  enum twofold_event event;
  const char* text;
  struct ArrowArrayStream* table;
} Listener;

static SEXP Handle(void* data) {
  const Listener* listener = data;
  if (listener->event == TWOFOLD_PROGRESS) {
    R_CheckUserInterrupt();
    return R_NilValue;
  }
  SEXP event = PROTECT(Rf_ScalarInteger((int)listener->event));
  SEXP text = PROTECT(Rf_ScalarString(Rf_mkCharCE(listener->text, CE_UTF8)));
  SEXP table = PROTECT(R_MakeExternalPtr(listener->table, R_NilValue, R_NilValue));
  Rf_eval(PROTECT(Rf_lang4(listener->handler, event, text, table)), R_BaseEnv);
  UNPROTECT(4);
  return R_NilValue;
}

static void Land(void* data, Rboolean jumping) {
  Listener* listener = data;
  listener->jumped = jumping;
  if (jumping) longjmp(listener->landing, 1);
}

// A jump is held here until the library has stopped its threads and removed its staged files.
static int Listen(void* data, enum twofold_event event, const char* text,
                  struct ArrowArrayStream* table) {
  Listener* listener = data;
  if (listener->jumped) return 1;
  if (event == TWOFOLD_AMOUNT) return 0;
  listener->event = event;
  listener->text = text;
  listener->table = table;
  if (setjmp(listener->landing)) return 1;
  R_UnwindProtect(Handle, listener, Land, listener, listener->destination);
  return 0;
}

// `request` is UTF-8, and `streams` is a list of nanoarrow's streams. Returns the status.
static SEXP Run(SEXP request, SEXP streams, SEXP handler) {
  const R_xlen_t count = Rf_xlength(streams);
  struct ArrowArrayStream** tables = (struct ArrowArrayStream**)R_alloc(count, sizeof(void*));
  for (R_xlen_t i = 0; i < count; ++i) tables[i] = R_ExternalPtrAddr(VECTOR_ELT(streams, i));
  Listener listener = {.handler = handler, .destination = PROTECT(R_MakeUnwindCont())};
  const int status = twofold_run(CHAR(STRING_ELT(request, 0)), tables, count, Listen, &listener);
  if (listener.jumped) R_ContinueUnwind(listener.destination);
  // A signal can also end a wait for a pipe, before R has seen it.
  if (status == TWOFOLD_INTERRUPTED) R_CheckUserInterrupt();
  UNPROTECT(1);
  return Rf_ScalarInteger(status);
}

void R_init_twofold(DllInfo* library) {
  static const R_CallMethodDef routines[] = {{"run", (DL_FUNC)&Run, 3}, {NULL, NULL, 0}};
  R_registerRoutines(library, NULL, routines, NULL, NULL);
  R_useDynamicSymbols(library, FALSE);
}
