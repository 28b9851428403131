"""Gradescope's "Export Submissions": a numbered folder for each, and one file that names them."""

from collections import Counter
from datetime import UTC
from typing import Any

from autograder.lms.files import File
from autograder.lms.names import Owner, Parts, safe_name
from nlpcourse.errors import CourseError

METADATA = "submission_metadata.yml"


def exported_owners(files: dict[Parts, File]) -> dict[Parts, Owner]:
    """Nothing, if this is some other download."""
    if (METADATA,) not in files:
        return {}
    import yaml
    from dateutil.parser import parse

    try:
        # Without types, an id such as 007 stays as it is, and Ruby's own tags do no harm.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        entries = yaml.load(files[METADATA,].read(), loader).items()
        people = {folder: list(map(_person, entry[":submitters"])) for folder, entry in entries}
        times = {folder: parse(entry[":created_at"]).astimezone(UTC) for folder, entry in entries}
    except (yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise CourseError(f"{METADATA} is not as Gradescope writes it: {error!r}") from error
    names = {
        folder: " and ".join(each["name"] for each in found) for folder, found in people.items()
    }
    copies, owners = Counter(name.casefold() for name in names.values()), {}
    for folder, submitters in people.items():
        ids = sorted(each["email"] or each["sid"] or folder for each in submitters) or [folder]
        is_clear = names[folder] and copies[names[folder].casefold()] == 1
        student = safe_name(names[folder] if is_clear else f"{names[folder]} ({ids[0]})".strip())
        timestamp = times[folder].replace(tzinfo=None).isoformat()
        owners[folder] = Owner(
            student, "gradescope", ids[0], timestamp=timestamp, submitters=tuple(submitters)
        )
    return {
        parts: owners.get(parts[0]) or Owner(safe_name(parts[0]))
        for parts in files
        if parts[1:] and parts[1:] != ("metadata.yml",)
    }


def _person(submitter: dict[str, Any]) -> dict[str, str]:
    return {key: str(submitter.get(f":{key}", "")).strip() for key in ("name", "sid", "email")}
