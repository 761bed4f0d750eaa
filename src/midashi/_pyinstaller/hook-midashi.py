"""What PyInstaller cannot see: the public names are imported lazily, and nothing imports the worker."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

hiddenimports = collect_submodules("midashi", filter=lambda name: "._" not in name)
datas = collect_data_files("midashi", includes=["limits.toml"])
