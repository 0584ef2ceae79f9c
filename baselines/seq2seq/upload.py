"""Upload a trained model to a private repository on the Hugging Face Hub."""

from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi
from huggingface_hub.errors import RepositoryNotFoundError

from codecorpora.baselines.seq2seq.card import RECORD
from codecorpora.errors import InputError
from codecorpora.hub import explained


def upload(folder: Path, repository: str) -> str:
    """One commit. A repository that is public, or holds anything else, is left alone."""
    api = HfApi()
    with explained(repository):
        try:
            info = api.model_info(repository)
        except RepositoryNotFoundError:
            api.create_repo(repository, private=True)
            info = api.model_info(repository)
        files = {sibling.rfilename for sibling in info.siblings or ()} - {".gitattributes"}
        if not info.private or (files and RECORD not in files):
            cause = "holds another model" if info.private else "is public"
            raise InputError(f"{repository} {cause}. Run the command again with another --push.")
        api.create_commit(
            repository,
            [
                CommitOperationAdd(path.name, path)
                for path in sorted(folder.iterdir())
                if path.is_file()
            ],
            commit_message="Upload a model trained on conala_bodies",
            parent_commit=info.sha,
        )
    return f"{api.endpoint}/{repository}"
