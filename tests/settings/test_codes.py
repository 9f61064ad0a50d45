import pytest

from controller.problem import Problem
from controller.settings.codes import LARGEST
from controller.settings.load import load
from drivers.readers.transport import reader_for

CODES = {"04 A1 22 33": "AH", "0004567890": "TS", "1E100": "QC"}


def reader_with(folder, sheet, more=""):
    if sheet is not None:
        (folder / "cards.csv").write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
    (folder / "table.toml").write_text(f'[reader]\nprotocol = "text"\ncodes_file = "cards.csv"\n{more}')
    return load(folder / "table.toml").reader


@pytest.mark.parametrize(
    "sheet",
    [
        "code,card\r\n04 a1 22 33,AH\r\n0004567890,10s\r\n1E100,Q♣\r\n",
        "UID,Rank,Suit\n04 A1 22 33,A,hearts\n0004567890,10,Spades\n1E100,queen,CLUB\n",
        "\ufeffsep=;\nPack 7, red;;\n;;\nNo;Suit;Value;Tag ID\n1;H;1;04 A1 22 33\n\n2;♠;10;'0004567890\n3;c;12;1E100\n",
        'Card\tBarcode\nAce of Hearts\t04 A1 22 33\nTen of Spades\t="0004567890"\nJoker\t9\nQ-C\t1E100'.encode(
            "utf-16"
        ),
        b"ID,UID,Card,Note\nDeck 1\n1,04 A1 22 33,AH,caf\xe9\nID,UID,Card,Note\n2,0004567890,TS\n3,1E100,QC\nTotal,3",
        "04 A1 22 33,AH\n0004567890,TS\n1E100,QC",
        'code,card,note\n04 A1 22 33,AH,"Bee" deck\n0004567890,TS,2" tear\n1E100,QC',
        "Karte | Kennung\rAH | 04 A1 22 33\rTS | 0004567890\rQC | 1E100\r",
        "04 A1 22 33;A;hearts\n0004567890;T;spades\n1E100;Q;clubs\n1E100;Q;clubs",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, sheet):
    assert reader_with(tmp_path, sheet).codes == CODES


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("code,card\n1,AS\n2,AX\n", "line 3: 'AX' is not a card"),
        ("UID,Card,Suit,Value\nJH,10,S,10\n2,K,S,10\n", "line 3: '10 S' is a ten, but the row also says 'K'"),
        ("Barcode Number,Card Name\n1,AS\n2,\n", "line 3: '2' has no card"),
        ("code,card\n1,AS\n2\n", "line 3: '2' has no card"),
        ('code,card,note\n1,AS,"bent\n2,2S,\n', "line 2: a quotation mark has no partner"),
        ('code,card,note\n1,AS,"bent\n2,2S,"Bee" deck\n', "line 2: a quotation mark has no partner"),
        ('code,card,note\n1,AS,"bent\n2,2S,\n3,3S,"torn\n', "line 2: a quotation mark has no partner"),
        ("code,card\n,AS\n", "line 2: AS has no code"),
        ("code,card\n7,AS\n\n7,2S\n", "line 4: '7' is 2S, but line 2 gave it to AS"),
        ("code,card\n1.23457E+11,AS\n", "line 2: a spreadsheet has rounded"),
        ("UID,Barcode,Card\n1,2,AS\n", "both 'UID' and 'Barcode'"),
        ("Dear Sir,\nyours\n", "Give it the header code,card"),
        (b"PK\x03\x04", "Save it as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as CSV"),
        pytest.param(b"x" * (LARGEST + 1), "1,024 KB at most", id="huge"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_is_refused_with_its_line(tmp_path, sheet, message):
    with pytest.raises(Problem, match=r"reader\.codes_file .*cards\.csv") as refusal:
        reader_with(tmp_path, sheet)
    assert message in str(refusal.value)


def test_the_sheet_adds_to_the_configs_codes_and_may_not_contradict_them(tmp_path):
    assert reader_with(tmp_path, "1,AS", 'codes = {NR = "?"}').codes == {"NR": "?", "1": "AS"}
    with pytest.raises(Problem, match="'1' as 2S, but codes_file has AS"):
        reader_with(tmp_path, "1,AS", 'codes = {1 = "2S"}')


@pytest.mark.parametrize("sheet", [None, "", "code,card\r\n"])
def test_a_sheet_yet_to_be_learned_loads_but_no_table_plays_on_it(tmp_path, sheet):
    settings = reader_with(tmp_path, sheet)
    with pytest.raises(Problem, match="shoectl learn"):
        reader_for(settings, print)
