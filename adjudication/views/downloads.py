from io import BytesIO

from django.http import FileResponse


def attachment(content: bytes, name: str, content_type: str | None = None) -> FileResponse:
    """Without a type, the name's suffix gives it."""
    file = BytesIO(content)
    return FileResponse(file, as_attachment=True, filename=name, content_type=content_type)
