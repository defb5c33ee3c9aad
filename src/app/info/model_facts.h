/* What is in a model, as JSON. docs/models.md lists the fields. */
#ifndef SR_APP_MODEL_FACTS_H
#define SR_APP_MODEL_FACTS_H

#include "app/app.h"

#include <sartor/model.h>

/* Free `*out` with json_decref. */
sartor_status sr_model_facts(sr_app *app, const sartor_model *model, json_t **out);

#endif
