"""API keys: from the provider's own variable, the system keyring, or a file that only its owner can read."""

import json
import os
from pathlib import Path

from pydantic import SecretStr

from deepfall.errors import DeepfallError
from deepfall.files import config_dir, read_text, write_atomically
from deepfall.llm.catalog import Endpoint

_SERVICE = "deepfall"
_IN_KEYRING = "(in the system keyring)"


def key_variable(endpoint: Endpoint) -> str | None:
    """The environment variable that holds a key for this provider, if one does."""
    return next((name for name in endpoint.key_variables if os.environ.get(name, "").strip()), None)


def find_key(endpoint: Endpoint) -> SecretStr | None:
    """A pasted key comes first: the player chose it over whatever the environment holds."""
    variable = key_variable(endpoint)
    return stored_key(endpoint) or (checked_key(os.environ[variable]) if variable else None)


def checked_key(text: str) -> SecretStr:
    key = SecretStr(text.strip())
    if not all(" " < char <= "~" for char in key.get_secret_value()):
        raise DeepfallError("That API key has spaces or odd characters in it. Copy it again.")
    return key


def stored_key(endpoint: Endpoint) -> SecretStr | None:
    entry: str | None = _read().get(_account(endpoint))
    if entry == _IN_KEYRING:
        import keyring

        try:
            entry = keyring.get_password(_SERVICE, _account(endpoint))
        except Exception:  # each backend fails in its own way, such as a locked wallet
            entry = None
    return SecretStr(entry) if entry else None


def store_key(endpoint: Endpoint, key: SecretStr) -> str:
    """Returns where it went."""
    import keyring

    try:
        keyring.set_password(_SERVICE, _account(endpoint), key.get_secret_value())
        kept = keyring.get_password(_SERVICE, _account(endpoint)) == key.get_secret_value()
    except Exception:  # no keyring on this system
        kept = False
    entries = _read() | {_account(endpoint): _IN_KEYRING if kept else key.get_secret_value()}
    write_atomically(_path(), json.dumps(entries, indent=2), private=True)
    return "the system keyring" if kept else str(_path())


def _account(endpoint: Endpoint) -> str:
    """A key is kept for one address, so that it is never sent to another."""
    return f"{endpoint.provider} {endpoint.base_url}"


def _path() -> Path:
    return config_dir() / "keys.json"


def _read() -> dict[str, str]:
    try:
        entries = json.loads(read_text(_path())) if _path().exists() else {}
        return {account: str(entry) for account, entry in entries.items()}
    except (ValueError, AttributeError):
        raise DeepfallError(f"{_path()} is damaged. Delete it and paste the key again.") from None
