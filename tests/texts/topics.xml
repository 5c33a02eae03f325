<videoTopics>
  <videoTopic num="001">
    <textDescription text="un café, très chaud"/>
    <videoExample src="morning.mp4" start="0h00m01s" stop="0h00m04s"/>
    <knownItem src="space.mp4" start="0h00m13s" stop="0h00m16s"/>
  </videoTopic>
</videoTopics>
