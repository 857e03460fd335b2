# What columns are called, in English, German, French, Spanish, Portuguese, Dutch, and a little of
# other languages. A name is cut into words, each word gives tags, and the tags give a variable. A name whose
# tags fit no rule is left out. One with a word that is not listed here is a doubt: see `rules`.
# Everything is in lower case, without accents.

# Regular expressions that are replaced before a name is cut into words.
phrases:
  '\((lgr )?s/n.*|<[^>]*>|_set_\d+d?$|\bc:\d.*|^sensor\.': ""
  '(?<=[a-z])_[a-z]{0,3}\d+_\d+(x\d+)?_\d+(?!\d)': "" # a flux tower's position, height and replicate
  '^pa(?=_|$)': " pressure "
  't2mdew': " dew "
  'pm[ _]?2[ ._,dp]?5': " fine "
  'pm[ _]?10([._]0)?(?!\d)': " coarse "
  '(?<![a-z])no[ _]?2': " dioxide "
  '(?<![a-z])so[ _]?2': " sulphurdioxide "
  '(?<![a-z])co[ _]?2': " carbondioxide "
  '(?<![a-z])o3': " ozone "
  'carbon[ _]?dioxide': " carbondioxide "
  'carbon[ _]?monoxide': " co "
  'sul(ph|f)ur[ _]?dioxide': " sulphurdioxide "
  'nitrogen[ _]?dioxide': " dioxide "
  'rain[ _]?gauge': " rain "
  'ds18[bs]20|am23\d\d|lm35|max(6675|318\d\d)|mpl\d\w+': " "
  '(?<=dir_)10min_avg': " other " # Ecowitt's, beside the reading itself
  '(?<![a-z])atmo?[ ._]*(?=pres)': " air "
  '(?<=pres)(\w*\W+)atm(?![a-z])': '\1 air'
  '^\W*at\W*$': " air temperature "
  '(sds|pms)_?p1': " coarse "
  '(sds|pms)_?p2': " fine "
  'cf[ _=]?1(?!\d)': " "
  '(?<=fine )(.*[ _(])?([ab])\)?\s*$': '\1 channel\2'
  'ultra-?violet( radiation)?': " uv "
  'solar and uvi': " " # a heading of Ecowitt's
  'direct[ _]normal': " dni "
  'slr ?k?w': " ghi "
  '(?<![a-z])([sl]w)[ _]?in(?![a-z])': '\1 down'
  '(?<![a-z])station p(?![a-z])': " station pressure "
  '(?<![\d.])([3-9]\d|\d{3,}) ?m([nsew]{1,2})?(?![a-z])': " other " # far up a mast
  '(?<![\d.])(1|one|last)[ _]?(h|hr|hour)(?![a-z])': " hourly "
  '\d+[ _]?(h|hrs?|hours?|days?)(?![a-z])': " other "
  '\d+([.,]\d+)?[ _-]?(m|mins?|minutes?)(?![a-z])': " "
  '\d+[ _]?cm(?![a-z])': " depth "
  '(?<![a-z])ch[ _:]?[2-9]': " other "
  '(mean[ _])?sea[ _-]?level|nivel d[eo]l? mar|niveau de la mer': " sealevel "
  '(dry[ _-]?bulb|bulbo seco)': " air "
  'na hora ant.*?\)': " "

# Each line: tags, then the words that give them. Words of three letters or more may run together.
words:
  temperature: t temp temps tmp temperature temperatures temperatur temperatura temperatuur ta tair tavg
    tmean tmed tmoy airt atmp tamb tdry thermometer temprature temperture tempature temperatuer
    celsius fahrenheit teplota suhu tmpr 温度 气温 気温
  temperature max: tmax maxt tx
  temperature min: tmin mint tn
  temperature outdoor: tout
  temperature soil: tsoil
  dew: dew dewpoint dewpt dewp dwpt dpt dp td tdew tdewpt tdp daggpunkt dugpunkt rosy taupunkt rosee rocio orvalho tpkt dauwpunt rugiada
  humidity: hum humi humid humidity humidite humedad umidade umi umidita feuchte feuchtigkeit vochtigheid
    vocht hygrometrie hygro hygrometer humiditiy humidty humdity wilgotnosc vlhkost
    fuktighet fugtighed kelembapan kelembaban 湿度
  humidity relative: rh rhum relh relhum hr ur rf rv
  moisture: moisture content vwc
  pressure: p press pres pressure pression presion pressao pressione druck druk bp bar baro barom barometer
    barometre barometro barometric barometrica barometrique patm presure preasure cisnienie tlak
    tryck trykk tryk 气压 気圧
  pressure station: qfe ps
  pressure sea: slp mslp qnh qff
  station: station stn abs absolute absolut absoluter absolue absoluta assoluta surface estacao estacion
  sea: sealevel zeeniveau msl reduced reduziert
  relative: rel relative relativ relativer relativa relatieve relitive wzgledna
  wind: wind winds vent viento vento vind wiatr wiatru vetru vitr
  speed: speed spd geschw geschwindigkeit vitesse vit velocidad velocidade velocita vel snelheid
    velocity starke staerke strength force hastighet hastighed predkosc rychlost
  wind speed: ws wv wspd wspeed wsp aws anemometer
  wind speed max: wspdhi maxws
  direction: dir direction richtung richting direccion direcao direzione bearing riktning retning kierunek smer
  vane: vane heading angle
  wind direction: wd wdir winddeg
  gust: gust gusts gst wpgt boe windboe boen boee raf rafale rafales racha rachas rafaga rafagas rajada raj stoot
    stoten vlaag raffica rukwind
  rain: rain rainfall regen pluie lluvia chuva pioggia regn deszcz
  precipitation: precip precipitation precipitations prcp pcpn prec ppt niederschlag precipitacion
    precipitacao precipitazione neerslag pluviometrie
    precipitaciones prectot prectotcorr rr opad opady opadu nederbord nedbor srazky
  snow: snow schnee neige nieve neve sneeuw
  snow total: snowfall
  depth: depth grnd hohe hoehe hauteur hoogte altura sol
  solar: solar solaire solare sonnen zon zonne global globale shortwave sw
  radiation: rad radiation irradiance strahlung einstrahlung rayonnement radiacion radiacao radiazione
    straling
  solar radiation: ghi swdr swd swdown pyranometer pyro
  sun: sun sunlight sonne soleil
  longwave: longwave lwd lwdown lw
  diffuse: diffuse dhi
  normal: dni
  down: down downward downwelling incoming
  sunshine: sunshine tsun sonnenschein insolation ensoleillement insolacion insolacao zonneschijn
  cloud: cloud clouds cloudiness bewolkung bedeckungsgrad nebulosite nubosidad nebulosidade bewolking
    wolken
  visibility: vis visibility sichtweite visibilite visibilidad visibilidade zicht
  uv: uv uvi
  soil: soil boden suelo solo bodem
  water: water volumetric
  sky: sky
  battery: battery batt bat batterie bateria accu
  battery voltage: battv vbat
  voltage: voltage volt spannung tension spanning
  fine: fine
  coarse: coarse
  ozone: ozone ozon ozono
  dioxide: dioxide
  sulphurdioxide: sulphurdioxide
  carbondioxide: carbondioxide
  monoxide: co
  reference: reference ref monitor bam teom fem frm
  atm: atm
  a: channela
  b: channelb
  outdoor: out outdoor outdoors outside ext exterior exterieur exterieure external externa externe aussen
    draussen buiten esterna esterno ute
  air: air luft lucht ar aire aria ambient ambiente ambiental ambiante amb atmospheric atmos atmospherique
    atmosferica
  max: max maximum maxima maximale maximal hi high highest peak spitze alta alto haute massima hoch
  min: min minimum minima minimale minimal lo low lowest baja baixa basse
  total: total tot sum summe som totale amount menge hoeveelheid cantidad
  hourly: hourly hour horario horaria horaire stunde uur hora heure oraria
  daily: daily day today tag tages jour journalier journaliere taglich tagliche dagelijks dagelijkse quotidien quotidienne giornaliera
    dia diaria diario dag midnight
  running: accum accumulated accumulation cumul cumulative cumulated acumulada acumulado counter count
    zahler gesamt event weekly week woche wochen semaine monthly month monat mois mes maand
  yearly: yearly year annual annuelle anual jaarlijkse jahr jahre annee ano jaar
  # Words that rule a name out even where they stand in a line above it.
  other: other in indoor indoors inside innen int interior interieur interna binnen feels feel apparent
    heat chill wet rate rtc chip case box enclosure globe gefuhlt gefuehlt ressentie ressenti
    vapor vapour vpd deficit leaf foliar blatt mixing specific run mag magnetic forecast trend
    tendency change delta diff error raw setpoint target room bedroom kitchen esp core potential
    net reflected up upward upwelling outgoing par depression spread yesterday last previous probability
    irrigation distance altimeter theoretical extraterrestrial tilted variance ratio fuel storm
    et eto etp evap evaporation evapotranspiration oil pot vertical crosswind headwind lull tasa taux
    sensacion sensacao gevoelstemperatuur percepita bulbo wetbulb wbgt thw thsw humidex windchill
       chance sigma stdev stddev deviation status sensorstatus time date
    sunset ptemp eau wasser agua intensity logger panel cpu board internal flag qc std sd
  "": avg average mean med media medio moy moyen moyenne mittel gem gemiddelde ins inst instant current
    now value obs observed sensor of the at de du da do del la le ao em na van der point pt pto ponto
    punto punt index indice cover coverage duration dauer level nivel on to set since local true prevailing
    smp wvt wvc s d du arith vec scalar concentration conc mass port all one res compensada per pro por di z weather bme bmp dht sht ds
    a au aut cup dominant compass aht htu hmp sds pms sps wxt ch
    metric imperial piezo si mcp scd l reading measured particulate matter feinstaub

# The first rule that a name fits decides. It has all the tags of `needs`, and none but those of
# `may`. Of several columns for a variable, that of the earlier rule is taken. A `stated` rule
# holds only if the file gives a unit that fits. If no other column has its variable, a `loose` one
# is tried without the unlisted words: a word that several such columns share is a station's name, and
# any other is asked about.
rules:
  - {is: air_temperature, needs: temperature outdoor, may: air hourly daily, loose: true}
  - {is: air_temperature, needs: temperature air, may: hourly daily, loose: true}
  - {is: air_temperature, needs: temperature, may: hourly daily, loose: true}
  - {is: air_temperature_max, needs: temperature max, may: air outdoor daily}
  - {is: air_temperature_min, needs: temperature min, may: air outdoor daily}
  - {is: air_temperature_max, needs: max, may: daily, step: day}
  - {is: air_temperature_min, needs: min, may: daily, step: day}
  - {is: dew_point, needs: dew outdoor, may: temperature}
  - {is: dew_point, needs: dew, may: temperature air, loose: true}
  - {is: air_temperature, needs: outdoor}
  - {is: relative_humidity, needs: humidity outdoor, may: relative air, loose: true}
  - {is: relative_humidity, needs: humidity, may: relative air hourly daily, loose: true}
  - {is: station_pressure, needs: pressure station, may: air hourly outdoor, loose: true}
  - {is: air_pressure, needs: pressure air, may: outdoor hourly daily, loose: true}
  - {is: air_pressure, needs: pressure, may: outdoor reference hourly daily, loose: true}
  - {is: sea_level_pressure, needs: pressure sea, may: air}
  - {is: sea_level_pressure, needs: pressure relative, may: air}
  - {is: wind_speed, needs: wind speed, may: hourly daily, loose: true}
  - {is: wind_direction, needs: wind direction, may: vane hourly daily, loose: true}
  - {is: wind_direction, needs: wind vane}
  - {is: wind_speed, needs: wind}
  - {is: wind_direction, needs: wind}
  - {is: wind_speed, needs: speed}
  - {is: wind_direction, needs: direction}
  - {is: wind_gust, needs: gust, may: wind speed max, loose: true}
  - {is: wind_gust, needs: gust daily, may: wind speed max, step: day}
  # A day's highest wind may be that of the hourly means.
  - {is: wind_gust, needs: wind max, may: speed, step: short}
  - {is: precipitation, needs: precipitation, may: total depth}
  - {is: precipitation, needs: rain, may: precipitation, loose: true}
  - {is: precipitation, needs: precipitation daily, may: total, step: day}
  - {is: precipitation, needs: rain, may: daily total, step: day}
  # In a log by the minute, the hour's rain is a rate.
  - {is: precipitation, needs: precipitation hourly, may: total running, step: hour}
  # The counter that is reset least often loses least.
  - {is: precipitation, needs: rain yearly, may: total running, counts: true}
  - {is: precipitation, needs: rain daily, may: total running, counts: true}
  - {is: precipitation, needs: precipitation daily, may: total running, counts: true}
  - {is: precipitation, needs: rain running, may: total, counts: true}
  - {is: precipitation, needs: precipitation running, may: total yearly, counts: true}
  - {is: precipitation, needs: rain total} # which may be either
  - {is: precipitation, needs: rain hourly, may: total, step: hour}
  - {is: snowfall, needs: snow total}
  - {is: snow_depth, needs: snow depth}
  - {is: shortwave_down, needs: solar radiation, may: down total, loose: true}
  - {is: shortwave_down, needs: solar, may: down}
  - {is: shortwave_down, needs: radiation}
  - {is: shortwave_down, needs: sun, may: radiation, stated: true}
  - {is: sunshine, needs: sun, may: total, stated: true}
  - {is: shortwave_diffuse, needs: diffuse, may: solar radiation}
  - {is: shortwave_direct, needs: normal, may: solar radiation}
  - {is: longwave_down, needs: longwave, may: down radiation}
  - {is: sunshine, needs: sunshine, may: total}
  - {is: shortwave_down, needs: sunshine, stated: true}
  - {is: cloud_cover, needs: cloud, may: total}
  - {is: visibility, needs: visibility}
  - {is: uv_index, needs: uv}
  - {is: soil_temperature, needs: soil temperature, may: depth}
  - {is: soil_moisture, needs: moisture soil, may: depth water}
  - {is: soil_moisture, needs: moisture water}
  - {is: soil_moisture, needs: humidity soil, may: depth}
  - {is: sky_temperature, needs: sky temperature}
  - {is: battery_voltage, needs: battery, may: voltage min}
  - {is: pm25_sensor, needs: fine, may: outdoor hourly daily}
  - {is: pm25_sensor_a, needs: fine a}
  - {is: pm25_sensor_b, needs: fine b}
  - {is: pm25_sensor_atm, needs: fine atm}
  - {is: pm25_reference, needs: fine reference}
  - {is: pm10_sensor, needs: coarse, may: outdoor hourly daily}
  - {is: pm10_reference, needs: coarse reference}
  - {is: o3_sensor, needs: ozone}
  - {is: o3_reference, needs: ozone reference}
  - {is: no2_sensor, needs: dioxide}
  - {is: no2_reference, needs: dioxide reference}
  - {is: so2_sensor, needs: sulphurdioxide}
  - {is: so2_reference, needs: sulphurdioxide reference}
  - {is: co_sensor, needs: monoxide}
  - {is: co_reference, needs: monoxide reference}
  - {is: co2, needs: carbondioxide, may: outdoor}

# Regular expressions for the names of other columns, as letters and digits alone.
stamp: time|dat[eua]|stamp|day|epoch|unix|yyyy|zeit|tijd|fecha|hora|heure|jour|horod|created|valid|^(ts?|dt|utc)$
# The time of something that happened in a row's day, which is not the row's own.
event: max|min.*time|time.*min(?!ut)|gust|peak|high|low|sun(rise|set)|moon|updated
year: y(ea)?r|yy(yy)?|jahr|an(nee|o)?|jaar|anno
month: mo(n|nth)?|mm|monat|mois|mes|maand|mese
day: da?y|dd|tag|jour|dia|dag|giorno
day_of_year: doy|dayofyear|jday|julian(day)?|yday
hour: (hour|hr|hh|hhmm|stunde|heure|hora|uur|ora|time|godzina\w*)(utc|lst|gmt)?
minute: mi(n(ute?)?s?)?|mn|mm|minuto|minuut
site: (site|station|estacao|estacion)(id|name|code)?|sensor(index|id)|location(id|name)?|standort
# A table with a row a parameter has a column of each of these, and perhaps one of units.
name: param(eter)?(name)?|variable|field|entityid|measurement|metric|topic|sensor(name|type)?|type|name|key
value: value|state|payload|reading|wert|valeur|valor|waarde
unit: units?(ofmeasurement)?|einheit|unite|unidade?|eenheid
# These name the site if they differ from row to row.
place: city|town|place|ville|stadt|ort|ciudad|cidade|plaats|miasto|(logger|device|sensor|node)(id|name)?|serial
