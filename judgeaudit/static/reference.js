const reference = document.querySelector("#reference");

SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  validatorUrl: null, // or the schema's address would be sent to swagger.io
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = reference.dataset.csrf;
    return request;
  },
});
