<compendium format_version="1" generated_at="2027-01-02T19:04:43+00:00" topic="What share of the waste is recycled?">
  <overview><![CDATA[In the chart, 53% of the waste is recycled.]]></overview>
  <methodology>
    <step><![CDATA[Passages from 1 of 1 documents were looked at. Each was seen whole.]]></step>
    <step><![CDATA[The text of each readable source was saved, and code cut every quote from that copy.]]></step>
    <step><![CDATA[An agent outside the program answered the model's tasks. Its cost was not metered, and any page that it cited counts only because code fetched it.]]></step>
    <step><![CDATA[The agent wrote the findings. In separate tasks it checked each against up to 16 words of its sources, and code checked the figures.]]></step>
    <step><![CDATA[Findings verified: 1 (after repair: 0). Unconfirmed: 0. Dropped: 0.]]></step>
    <step><![CDATA[False claims planted to test the judges, and caught: 1 of 1.]]></step>
  </methodology>
  <sections>
    <section id="S01">
      <title><![CDATA[What share of the waste is recycled?]]></title>
      <summary></summary>
      <insights>
        <insight id="S01-F01">
          <title><![CDATA[In the chart, 53% of the waste is recycled.]]></title>
          <evidence><![CDATA[In the chart, 53% of the waste is recycled.]]></evidence>
          <citations>
            <ref>C01</ref>
          </citations>
          <quotes>
            <quote heading="The depot opened in 1987 beside the river, and it sorts what the lorries bring." page="1" picture="7172ae378deca92297c0b2cdb1c4a290ebe844583c5c3da7326fda7ebfc41ddc 590be4d87459031971ede96e8f1d75dc2fe82b5178faf98ba05c005415299315 0.09 0.23 0.81 0.58" ref="C01"><![CDATA[[picture: The depot opened in 1987 beside the river, and it sorts what the lorries bring.]]]></quote>
          </quotes>
        </insight>
      </insights>
      <verified_by>compendium-verifier/agent</verified_by>
      <verified_at>2027-01-02T19:04:43+00:00</verified_at>
      <stale_after>2027-07-01T19:04:43+00:00</stale_after>
    </section>
  </sections>
  <citations>
    <citation id="C01">
      <title><![CDATA[depot.pdf]]></title>
      <url>depot.pdf</url>
      <accessed_at>2027-01-02T19:04:43+00:00</accessed_at>
      <text_hash>0eaf84b123b79b9028534d8845a81a5fd4ee8819e9fd072d97755e4a347f03bf</text_hash>
    </citation>
  </citations>
  <answer prose_hash="2cbc8984">
    <paragraph>
      <sentence id="A-T01" kind="fact">
        <says><![CDATA[In the chart, 53% of the waste is recycled.]]></says>
        <finding>S01-F01</finding>
      </sentence>
    </paragraph>
    <checked_by>compendium-checker/agent</checked_by>
    <checked_at>2027-01-02T19:04:43+00:00</checked_at>
  </answer>
  <coverage documents="1" shown="1" skipped="0" whole="1"><![CDATA[Passages from 1 of 1 documents were looked at. Each was seen whole.]]></coverage>
  <asked>What share of the waste is recycled?</asked>
  <generated_by>compendium/0.2.0</generated_by>
  <status>stable</status>
  <stale_after>2027-07-01T19:04:43+00:00</stale_after>
  <plain_text>true</plain_text>
  <sources_only>true</sources_only>
</compendium>
<!-- content_hash: sha256:987026a635079e0abf55b906446addd8bdcc1479c888201d7bc9c1ab72c1df09 -->
