import { words } from '../domain/names';

/** Public members of pandas that are left unknown on purpose: most reshape a table until its rows are not stamps. */
export const DELIBERATELY_UNKNOWN = {
  'Series and DataFrame':
    words(`array attrs axes bool boxplot cat compare convert_dtypes divmod explode factorize first from_arrow from_dict from_records hist info
    is_monotonic_decreasing isetitem last list nbytes plot rdivmod reorder_levels repeat sparse stack struct
    style swapaxes swaplevel take to_clipboard to_csv to_excel to_feather to_gbq to_hdf to_iceberg to_orc to_parquet to_pickle to_records to_sql
    to_stata to_xarray to_xml xs`),
  DatetimeIndex: words(`array asof_locs delete format get_indexer_for get_indexer_non_unique get_level_values get_loc
    get_slice_bound holds_integer identical inferred_type is_ is_boolean is_categorical is_floating is_integer
    is_interval is_normalized is_numeric is_object putmask resolution slice_indexer slice_locs snap sort sortlevel symmetric_difference to_flat_index`),
  Resampler: words('exclusions fillna get_group grouper groups indices keys level ndim ngroups'),
  Rolling: words('exclusions ndim'),
  ExponentialMovingWindow: words('exclusions ndim online'),
  GroupBy:
    words(`boxplot corr corrwith cov dtype dtypes fillna get_group grouper groups hist indices is_monotonic_decreasing
    is_monotonic_increasing keys level ndim ngroup ngroups nlargest nsmallest plot sample take unique`),
};
