"""What imports bind, and what imported functions return."""

from functools import lru_cache

from codecorpora.canonicalize.facts.values import (
    AXES,
    FIGURE,
    FRAME,
    SCALAR,
    SEQUENCE,
    SERIES,
    TEXT,
    UNKNOWN,
    Kind,
    Value,
    sequence_of,
    tuple_of,
)

PYPLOT = "matplotlib.pyplot"

_SAME_MODULE = frozendict(
    {
        "pylab": PYPLOT,
        "matplotlib.pylab": PYPLOT,
        "seaborn.plt": PYPLOT,
        f"{PYPLOT}.plt": PYPLOT,
        f"{PYPLOT}.np": "numpy",
        "seaborn.apionly": "seaborn",
        "pandas.tools.plotting": "pandas.plotting",
        "plotly_express": "plotly.express",
        "plotly.graph_objs": "plotly.graph_objects",
    }
)

# What a star import brings, as far as it bears on plots.
_STAR_NAMES = frozendict(
    {
        PYPLOT: """acorr axes bar barh boxplot contour contourf ecdf errorbar eventplot figure fill
            fill_between fill_betweenx gca gcf hexbin hist hist2d hlines imshow loglog matshow
            pcolor pcolormesh pie plot plot_date polar psd quiver scatter semilogx semilogy specgram
            spy stackplot stairs stem step streamplot subplot subplot2grid subplots twinx twiny
            violinplot vlines""",
        "seaborn": """barplot boxenplot boxplot catplot clustermap countplot displot distplot
            ecdfplot FacetGrid factorplot heatmap histplot jointplot kdeplot lineplot lmplot
            load_dataset pairplot pointplot regplot relplot residplot rugplot scatterplot stripplot
            swarmplot violinplot""",
        "pandas": "concat crosstab DataFrame merge pivot_table read_csv read_excel Series",
        "numpy": "arange array asarray linspace",
        "plotly.graph_objects": "Bar Box Heatmap Histogram Pie Scatter Scatter3d",
        "datascience": "Table",
    }
)
_STARS = frozendict({module: frozenset(names.split()) for module, names in _STAR_NAMES.items()})

_FOREIGN_LIBRARIES = frozenset(
    """altair babypandas bokeh cartopy datascience folium geopandas ggplot graphlab h2o holoviews
    plotnine polars prophet fbprophet pyspark thinkplot turicreate xarray""".split()
)
_INERT_LIBRARIES = frozenset(
    "IPython distributed gym ipyparallel mpi4py nltk pygame turtle".split()
)


def _returns(value: Value, module: str, names: str) -> dict[str, Value]:
    return {f"{module}.{name}": value for name in names.split()}


_BUNCH_OF_FRAME = Value(Kind.DICT, columns=("data",), items=(FRAME,))
_RESULTS = frozendict(
    _returns(FRAME, "pandas", "DataFrame crosstab get_dummies json_normalize melt merge")
    | _returns(FRAME, "pandas", "merge_asof merge_ordered pivot pivot_table wide_to_long")
    | _returns(FRAME, "pandas.DataFrame", "from_csv from_dict from_items from_records")
    | _returns(FRAME, "seaborn", "load_dataset")
    | _returns(FRAME, "yfinance", "download")
    | _returns(FRAME, "fix_yahoo_finance", "download")
    | _returns(FRAME, "quandl", "get")
    | _returns(FRAME, "pandas_datareader.data", "DataReader get_data_yahoo")
    | _returns(FRAME, "pandas.io.data", "DataReader get_data_yahoo")
    | _returns(SERIES, "pandas", "Series value_counts")
    | _returns(sequence_of(FRAME), "pandas", "read_html")
    | _returns(SEQUENCE, "pandas", "date_range unique")
    | _returns(UNKNOWN, "pandas", "read_pickle")
    | _returns(SEQUENCE, "numpy", "arange array asarray cumsum linspace logspace ones sort zeros")
    | _returns(SEQUENCE, "numpy", "concatenate empty ones_like unique zeros_like")
    | _returns(SCALAR, "numpy", "mean median")
    | _returns(FIGURE, PYPLOT, "figure gcf")
    | _returns(FIGURE, "matplotlib.figure", "Figure")
    | _returns(AXES, PYPLOT, "axes gca subplot subplot2grid twinx twiny")
    | _returns(tuple_of(FIGURE, AXES), PYPLOT, "subplots subplot_mosaic")
    | _returns(Value(Kind.SPECIAL_AXES), "mpl_toolkits.mplot3d", "Axes3D axes3d.Axes3D")
    | _returns(Value(Kind.FOREIGN), "mpl_toolkits.basemap", "Basemap")
    | _returns(Value(Kind.GRID), "seaborn", "FacetGrid JointGrid PairGrid catplot displot")
    | _returns(Value(Kind.GRID), "seaborn", "factorplot jointplot lmplot pairplot relplot")
    | _returns(Value(Kind.FOREIGN), "seaborn.objects", "Plot")
    | _returns(_BUNCH_OF_FRAME, "statsmodels.api.datasets", "get_rdataset")
    | _returns(TEXT, "os.path", "join")
)


@lru_cache(maxsize=4096)
def imported(name: str) -> Value:
    for alias, module in _SAME_MODULE.items():
        if name == alias or name.startswith(f"{alias}."):
            name = module + name.removeprefix(alias)
    return Value(Kind.IMPORTED, name)


def from_star(module: str, name: str) -> Value | None:
    return imported(f"{module}.{name}") if name in _STARS.get(module, ()) else None


@lru_cache(maxsize=4096)
def result_of(function: str) -> Value:
    """What a call of this imported function returns, whatever its arguments."""
    library = function.partition(".")[0]
    if function in _RESULTS:
        return _RESULTS[function]
    if function.startswith(("pandas.read_", "plotly.express.data.")):
        return FRAME
    if library == "seaborn" and function.endswith(("plot", "heatmap")):
        return AXES
    if library in _FOREIGN_LIBRARIES:
        return Value(Kind.FOREIGN)
    return Value(Kind.INERT) if library in _INERT_LIBRARIES else UNKNOWN
