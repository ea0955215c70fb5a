<compendium format_version="1" generated_at="2026-07-01T12:00:00+00:00" topic="Tide mills on the estuary">
  <overview><![CDATA[A tide mill stores the flood in a pond and grinds on the ebb.

All text and sources here are invented for testing.]]></overview>
  <methodology>
    <step><![CDATA[Read 3 sources.]]></step>
    <step><![CDATA[Checked each claim against its quotes.]]></step>
  </methodology>
  <sections>
    <section id="S01">
      <title><![CDATA[Ponds and gates]]></title>
      <summary><![CDATA[Gates opened with the flood and shut by themselves.]]></summary>
      <key_terms>
        <term>mill pond</term>
        <term>sluice</term>
      </key_terms>
      <guiding_questions>
        <question><![CDATA[How large were the ponds?]]></question>
      </guiding_questions>
      <insights>
        <insight id="S01-F01">
          <title><![CDATA[Ponds covered about 4 hectares]]></title>
          <evidence><![CDATA[The surveyed ponds covered about 4 hectares, enough for five hours of grinding.]]></evidence>
          <implications><![CDATA[Flat shores suited the mills best.]]></implications>
          <citations>
            <ref>C01</ref>
            <ref>C02</ref>
          </citations>
          <quotes>
            <quote heading="Results" ref="C01"><![CDATA[The twelve ponds that we measured cover 4 hectares on average.]]></quote>
            <quote page="3" ref="C02"><![CDATA[A full pond drove the wheel for five hours.]]></quote>
          </quotes>
        </insight>
      </insights>
      <unconfirmed>
        <insight id="S01-F02">
          <title><![CDATA[Oak gates lasted longest]]></title>
          <evidence><![CDATA[Oak gates outlasted pine.]]></evidence>
          <citations>
            <ref>C03</ref>
          </citations>
          <reason>the page is behind a paywall</reason>
        </insight>
      </unconfirmed>
      <focus>How water was stored</focus>
      <verified_by>compendium/0.1.0</verified_by>
      <verified_at>2026-07-01T12:00:00+00:00</verified_at>
      <stale_after>2076-07-01T12:00:00+00:00</stale_after>
    </section>
    <section id="S02">
      <title><![CDATA[Wheels & <stones>]]></title>
      <summary><![CDATA[Ledgers write the yield as *n* sacks, or yield[day] in later copies.]]></summary>
      <insights>
        <insight id="S02-F01">
          <title><![CDATA[Wheels lay flat]]></title>
          <evidence><![CDATA[Most wheels lay flat and needed no gears.]]></evidence>
          <citations>
            <ref>C02</ref>
          </citations>
          <quotes>
            <quote heading="Machinery" page="7" ref="C02"><![CDATA[Most wheels lay flat and needed no gears.]]></quote>
          </quotes>
        </insight>
      </insights>
      <verified_by>compendium/0.1.0</verified_by>
      <verified_at>2026-07-01T12:00:00+00:00</verified_at>
    </section>
  </sections>
  <open_questions>
    <question><![CDATA[Who repaired the gates?]]></question>
  </open_questions>
  <citations>
    <citation id="C01">
      <title><![CDATA[A survey of mill ponds]]></title>
      <url>https://mills.example/survey_(2024)</url>
      <publisher>Example Institute</publisher>
      <published_at>2024-05-02</published_at>
      <revision>2</revision>
      <accessed_at>2026-07-01T12:00:00+00:00</accessed_at>
      <summary><![CDATA[Measures twelve ponds.]]></summary>
      <text_hash>aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa</text_hash>
    </citation>
    <citation id="C02">
      <title><![CDATA[The miller’s handbook]]></title>
      <url>papers/miller handbook.pdf</url>
      <text_hash>bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb</text_hash>
    </citation>
    <citation id="C03">
      <title><![CDATA[Timber in salt water]]></title>
      <url>https://mills.example/timber</url>
    </citation>
  </citations>
  <gaps>
    <gap><![CDATA[The section on ownership was not finished.]]></gap>
  </gaps>
  <asked>How did tide mills work?</asked>
  <language>en</language>
  <generated_by>compendium/0.1.0</generated_by>
  <status>draft</status>
  <stale_after>2076-07-01T12:00:00+00:00</stale_after>
  <plain_text>true</plain_text>
  <domains>
    <domain>mills.example</domain>
  </domains>
  <exclude_domains>
    <domain>ads.example</domain>
  </exclude_domains>
  <since>2020-01-01</since>
  <sources_only>true</sources_only>
</compendium>
<!-- content_hash: sha256:0498652828eeea4c58c4b73a99a206aa6968f6bf774983c2d449f7af82e358bf -->
