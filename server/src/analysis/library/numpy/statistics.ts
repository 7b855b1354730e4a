import { fresh, type Family } from '../family';
import { reducing, wholeTable } from '../shared/reductions';

export const numpyStatistics: Family = {
  title: 'numpy: statistics',
  summary:
    'Taken over a whole column, these depend on which rows a run reads, so no offset makes them right. Over a window, a group or one row, they need only that.',
  functions: {
    'numpy: mean nanmean sum prod nansum nanprod': fresh('a axis @dtype @out ~keepdims +initial', reducing),
    'numpy: median nanmedian': fresh('a axis @out * ~keepdims', reducing),
    'numpy: min max amin amax nanmin nanmax ptp any all argmax argmin': fresh(
      'a axis @out ~keepdims +initial',
      reducing,
    ),
    'numpy: std var nanstd nanvar': fresh('a axis @dtype @out +ddof|correction ~keepdims', reducing),
    'numpy: average': fresh('a axis +weights * ~keepdims', reducing),
    'numpy: count_nonzero': fresh('a axis * ~keepdims', reducing),
    'numpy: percentile quantile nanpercentile nanquantile': fresh(
      'a +q axis @out * ~method|interpolation ~keepdims +weights',
      reducing,
    ),
    'numpy: corrcoef cov': fresh('a|x|m +y ~rowvar ~bias ~ddof +fweights +aweights', reducing),
    'numpy: unique': fresh('a|ar ~return_index ~return_inverse ~return_counts', reducing),
    'numpy: histogram': fresh('a +bins +range ~density +weights', reducing),
    'numpy: trapz trapezoid': fresh('a|y +x +dx axis', reducing),
    'numpy: allclose array_equal': fresh('a|a1 +b|a2 +rtol +atol ~equal_nan', reducing),
    'numpy.linalg: norm': fresh('a|x ~ord axis ~keepdims', reducing),
    'numpy: sort argsort': fresh('a axis ~kind ~order * ~stable', wholeTable),
    'numpy.fft: fft ifft rfft irfft': fresh('a +n axis ~norm @out', wholeTable),
  },
};
