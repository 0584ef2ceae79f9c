"""The writer, the ledger and the manifest."""

import codecs

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from toy_builder import build

from codecorpora import writer
from codecorpora.corpus import Corpus
from codecorpora.errors import InputError
from codecorpora.ledger import Ledger
from codecorpora.manifest import read_manifest


def test_one_large_table_is_cut_into_row_groups_and_shards(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "ROW_GROUP_BYTES", 800)
    monkeypatch.setattr(writer, "SHARD_BYTES", 3200)
    table = pa.table({"number": range(1000)})
    shards = writer.write_shards(tmp_path, "train", [table[:0], table])
    assert [shard.rows for shard in shards.values()] == [400, 400, 200]
    assert [pq.read_metadata(tmp_path / name).num_row_groups for name in shards] == [4, 4, 2]
    assert pa.concat_tables(pq.read_table(tmp_path / name) for name in shards) == table


@pytest.mark.parametrize("read", [None, 3])
def test_a_ledger_that_does_not_balance_fails(read):
    ledger = Ledger()
    if read:
        ledger.read("cells", read)
    ledger.keep("cells", 2)
    with pytest.raises(AssertionError, match="'cells' does not balance"):
        ledger.steps()


def test_drops_with_lone_surrogates_can_be_written():
    ledger = Ledger()
    ledger.drop("files", "odd", "caf\udce9.ipynb", "\ud83d")
    assert b'"origin":"caf?.ipynb","text":"?"' in msgspec.json.encode(next(ledger.listed()))


def test_a_manifest_saved_on_windows_is_read(out):
    manifest = build(out).manifest
    (out / "manifest.json").write_bytes(codecs.BOM_UTF8 + manifest.encode().replace(b"\n", b"\r\n"))
    assert read_manifest(out) == manifest


def test_the_default_config_survives_sorted_keys(out):
    manifest = build(out).manifest
    configs = dict.fromkeys(["all", "templates"], manifest.configs["all"])
    manifest = msgspec.structs.replace(manifest, configs=configs)
    assert Corpus(out, manifest).default_config == "templates"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "upgrade codecorpora"),
        ({"configs": {}}, "no configs"),
        ({"configs": {"all": {"train": []}}}, "no shards"),
        ({"shards": {}}, "not among its shards"),
    ],
)
def test_a_manifest_that_cannot_be_used_says_why(out, change, message):
    manifest = msgspec.structs.replace(build(out).manifest, **change)
    (out / "manifest.json").write_bytes(manifest.encode())
    with pytest.raises(InputError, match=message):
        read_manifest(out)
