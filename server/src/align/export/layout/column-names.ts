// What historians call their columns. Within a kind, an earlier name is preferred to a later one.
const NAMES = {
  tag: `tag tagname tagpath channel channelname pointname point datapoint sensorname sensor signalname signal
    variablename varname variable itemname item parameter metric field attribute name path tagid channelid
    pointid sensorid signalid itemid nodeid messstelle kanal id`,
  asset: `asset assetname assetid equipment device devicename deviceid element meter measurement`,
  stamp: `timestamp sourcetimestamp sourcetime eventtime sampletime datetime dateandtime tstamp timestring stamp ts
    date time epoch unixtime unixtimestamp t zeitstempel datum zeit horodatage fecha tijd starttime startdate endtime enddate`,
  value: `value val varvalue tagvalue iptrendvalue numericvalue floatvalue doublevalue intvalue reading result wert
    messwert valeur valor valore waarde`,
  quality: `opcquality quality qualitycode dataquality qualityflag qualitystatus dataintegrity iptrendqlevel
    iptrendqstatus qual isgood good statuscode validity qualität qualité qualità qualidade calidad kwaliteit status`,
  note: `unit units uom engunits engineeringunits einheit description desc comment comments note notes remark remarks
    qualitydetail substituted annotated vvalue`,
  counter: 'index idx row rowid record recordid recnum table',
} as const;
export type Kind = keyof typeof NAMES;

const RANKS = new Map(
  Object.entries(NAMES).flatMap(([kind, names]) =>
    names.split(/\s+/).map((name, rank) => [name, { kind: kind as Kind, rank }] as const),
  ),
);

/** These are tried on a name in lower case, with single spaces between its words. */
const PATTERNS = {
  arrival: /arriv|receiv|ingest|insert|stored|written|created|loaded|upload|server|eingang|empfang/,
  start: /start|begin|\b(?:from|von|van)\b/,
  /** Beside a bare date, it is the rest of the stamp. */
  partOfDay: /^(?:time|time ?of ?day|hour|hr|hour ?ending|he|zeit|uhrzeit|stunde|heure|hora|ora|tijd)(?: utc| local)?$/,
  millis: /^(?:ms|msecs?|millis|millitm|millise[ck]ond[es]?|millisekunden?)$/,
  zone: /(?:time ?zone|zeitzone|utc ?offset)$|^tz(?: cd| code)?$/,
  /** A database keeps a column for each type of value, and a row fills one of them. */
  typed: /^(?:numeric|float|double|real|int|integer|long|bool|boolean) ?value$/,
  /** Its words describe the plant at that time, and are no tags. */
  state: /^(?:.*(?:mode|state)|batch|lot|shift|product|grade|recipe|step|operator) ?(?:id|no|name)?$/,
  /** Its whole numbers name things, and measure nothing. */
  code: /\b(?:id|nr|cd|key)$|^(?:tag|sensor|device|station|site|well|meter|channel|point|serial) ?(?:id|no|code|number)$/,
  /** Beside a Value, its whole numbers are tags. */
  numbered: /id$|channel|point|sensor|signal|variable|messstelle|kanal/,
  source:
    /^(?:site|station|well|location|plant|area|line|room|host|machine|turbine|inverter|building)(?: ?(?:id|no|nr|number|name|code))?$/,
  /** PI marks a doubtful reading with True in a column of its own. */
  doubt: /^(?:is ?)?questionable$/,
};

/** Without its point, NO is a gas. */
const ROW_NUMBER = /^(?:no\.|nr\.?|#)$/i;
const TIME_WORD = /time|date|stamp|zeit|datum/i;
const ZONE_NAME = /\b(?:Africa|America|Asia|Atlantic|Australia|Etc|Europe|Indian|Pacific|US)\/[\w/+-]+/;
const ZONE_LETTERS = /(?<![a-zA-Z])(?:[CEW]ES?T|MES?Z|[ECMP][SD]T|A[ECW][SD]T|[BIJ]ST)$/;
const BRACKETED = /\([^()]*\)|\[[^[\]]*\]/g;
const UNIT =
  /^(?:\[.*\]|\(.*\)|-|%|.*[°³²].*|deg ?[cf]?|[mk]?(?:bar|pa|psi)[ag]?|[km]?(?:wh?|va|var|v|a)|hz|rpm|pp[mb]|ph|kg|[cm]?m|\w{1,3}\/(?:h|hr|s|min|d|l)|utc|units?|[ymdh]{2,4}[-/.:].*)$/i;
const TYPE =
  /^(?:#datatype\b.*|date|time|timestamp|datetime(?:\d*|:.*)|(?:u?int|float|real)\d*|integer|long|short|double|decimal|numeric|number|bool|boolean|str|string|text)$/i;

/** What a column's name suggests, whatever its letter case, spacing, unit or zone. */
export function kindOf(name: string): Kind | undefined {
  return RANKS.get(ROW_NUMBER.test(name) ? 'row' : keyOf(name))?.kind;
}

/** Of the columns with names of that kind, the one with the likeliest name. */
export function bestNamed<Column extends { readonly name: string }>(
  kind: Kind,
  columns: readonly Column[],
): Column | undefined {
  const rank = ({ name }: Column): number => RANKS.get(keyOf(name))?.rank ?? Infinity;
  return columns.filter(({ name }) => kindOf(name) === kind).sort((a, b) => rank(a) - rank(b))[0];
}

export function isNamed(name: string, pattern: keyof typeof PATTERNS): boolean {
  const words = name.replace(BRACKETED, '').replace(/(?<=\p{Ll})(?=\p{Lu})|[^\p{L}\d]+/gu, ' ');
  return PATTERNS[pattern].test(words.trim().toLowerCase());
}

/** Each of its words or numbers stands for a place or a thing that has readings of its own. */
export function namesSource(name: string): boolean {
  return isNamed(name, 'source') || /tag|asset/.test(kindOf(name.replace(/(?<=.)[ _]?(?:id|name)$/i, '')) ?? '');
}

export function namesTime(name: string): boolean {
  return kindOf(name) === 'stamp' || TIME_WORD.test(name);
}

/** `float64`, or InfluxDB's `#datatype dateTime:RFC3339`. */
export function isType(text: string): boolean {
  return TYPE.test(text);
}

export function isUnit(text: string): boolean {
  return text.length < 40 && UNIT.test(text);
}

/** Whether `name` heads the quality of the column called `valueName`, as "FT101 Quality" does for "FT101 Value". */
export function namesQualityOf(name: string, valueName: string): boolean {
  const stem = /^(.+?)(?:quality|qual|status)$/.exec(keyOf(name))?.[1];
  // A pump's status may be a channel of its own.
  if (keyOf(name).endsWith('status') && !/[._:/]status$/i.test(name)) return false;
  return stem !== undefined && stem === keyOf(valueName).replace(/value$/, '');
}

/** The zone in a name such as "Time (UTC+1)" or "Time [Europe/Berlin]". It may be no more than "local" or "CST". */
export function zoneInName(name: string): string | undefined {
  const zone = ZONE_NAME.exec(name)?.[0] ?? /(?<![a-z])(?:utc|gmt)(?![a-z])(?:\s*[-+][\d:]+)?/i.exec(name)?.[0];
  if (zone) return zone;
  if (/[a-z]U(?:tc|TC)$/.test(name)) return 'UTC';
  return /[([]([A-Z]{1,3}T)[)\]]|(local)/i.exec(name)?.slice(1).find(Boolean) ?? ZONE_LETTERS.exec(name)?.[0];
}

/** The zone in a line such as "Time zone: Europe/Berlin". An offset there may be only the winter's, so it is "local". */
export function zoneInNote(note: string): string | undefined {
  const stated = /(?:time ?zone|zeitzone|\btz\b)\W*(.+)/i.exec(note)?.[1];
  if (stated === undefined) {
    const remark = /\b(?:times|timestamps) (?:are |shown |given )*(?:in )?(.+)/i.exec(note)?.[1];
    const zone = remark && zoneInName(remark.trim().replace(/\.$/, ''));
    return zone && /[-+]\d/.test(zone) ? 'local' : zone || undefined;
  }
  return ZONE_NAME.exec(stated)?.[0] ?? (/^utc\b(?! ?[-+])/i.test(stated) ? 'UTC' : 'local');
}

function keyOf(name: string): string {
  const letters = name
    .toLowerCase()
    .replace(BRACKETED, '')
    .replace(/[^\p{L}\d]/gu, '');
  return letters.replace(/^(?:utc|local)(?=.)|(?<=.)(?:utc|gmt|local|ms)$/g, '');
}
